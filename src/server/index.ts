export { openServices, type Services } from './services.ts';
export {
  type Environment,
  readDatabaseSettings,
  readSettings,
  type Settings,
  SettingsError,
  settingNames,
} from './settings/settings.ts';
export { type RunningServer, startServer } from './start.ts';
