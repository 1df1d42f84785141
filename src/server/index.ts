export {
  type Environment,
  readDatabaseSettings,
  readSettings,
  type Settings,
  SettingsError,
  settingNames,
} from './settings/settings.ts';
