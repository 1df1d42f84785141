import { useReactiveVar } from '@apollo/client/react';
import type { ReactElement } from 'react';
import { type Answer, latestAnswers, recentAnswers } from './answers.ts';

const TIER_NAMES: Record<string, string> = {
  memo: 'Cache: memo',
  lru: 'Cache: LRU',
  redis: 'Cache: Redis',
  mysql: 'MySQL',
};

function Badge({ answer: { tier, stale } }: { answer: Answer }): ReactElement {
  return (
    <span className={`badge ${stale ? 'stale' : tier}`}>
      {TIER_NAMES[tier]}
      {stale && ', stale'}
    </span>
  );
}

/** Where the latest answer to an operation came from. */
export function Provenance({ operation }: { operation: string }): ReactElement | null {
  const answer = useReactiveVar(latestAnswers)[operation];
  return answer ? <Badge answer={answer} /> : null;
}

export function RecentAnswers(): ReactElement {
  return (
    <section className="answers" aria-label="Recent answers">
      <h2>Recent answers</h2>
      <ol>
        {useReactiveVar(recentAnswers).map((answer) => (
          <li key={answer.serial} title={`${Math.round(answer.durationMs)} ms there and back`}>
            {answer.operation}
            <Badge answer={answer} />
          </li>
        ))}
      </ol>
    </section>
  );
}
