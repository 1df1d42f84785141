import { makeVar } from '@apollo/client';
import { useReactiveVar } from '@apollo/client/react';
import type { ReactElement } from 'react';
import { Icon } from './icon.tsx';

const system = matchMedia('(prefers-color-scheme: dark)');
const themeVar = makeVar('light');

/** The theme follows the system's until the visitor chooses one. */
function applyTheme(): void {
  const theme = localStorage.getItem('theme') ?? (system.matches ? 'dark' : 'light');
  document.documentElement.dataset.theme = themeVar(theme);
}

applyTheme();
system.addEventListener('change', applyTheme);

export function ThemeSwitch(): ReactElement {
  const dark = useReactiveVar(themeVar) === 'dark';

  function toggle(): void {
    localStorage.setItem('theme', dark ? 'light' : 'dark');
    applyTheme();
  }

  return (
    <button
      type="button"
      className="round"
      aria-label="Dark theme"
      aria-pressed={dark}
      onClick={toggle}
    >
      <Icon name="moon" />
    </button>
  );
}
