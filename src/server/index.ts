export { openServices, type Services } from './process/services.ts';
export { type RunningServer, startServer } from './process/start.ts';
export {
  type Environment,
  readDatabaseSettings,
  readSettings,
  type Settings,
  SettingsError,
  settingNames,
} from './settings/settings.ts';
