import { type RefObject, useLayoutEffect, useRef } from 'react';
import { cameByHistory } from './view.ts';

/** Scrolls to where the list that `key` names was left after Back or a reload, or else to its top. */
export function useScrollMemory(key: string): RefObject<HTMLElement> {
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const list = ref.current as HTMLElement;
    const top = cameByHistory ? Number(sessionStorage.getItem(key)) : 0;
    // The style sheet makes room down to there while the pages load.
    list.style.setProperty('--resume-at', `${top}px`);
    list.scrollTop = top;
    const save = (): void => sessionStorage.setItem(key, String(list.scrollTop));
    save();
    list.addEventListener('scroll', save);
    return () => list.removeEventListener('scroll', save);
  }, [key]);
  return ref;
}
