/** The faults that move the primary. The old one stays up, read-only, with its connections open. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Deployment, Member } from './deployment.ts';
import { readCommits } from './history.ts';
import type { Random } from './random.ts';
import { ID_BASES, LEASE_MS } from './trace.ts';

export async function switchOver(deployment: Deployment, random: Random): Promise<void> {
  const { mysql, members } = deployment;
  await mysql.primary.demote();
  await mysql.replica.catchUpWith(mysql.primary);
  await mysql.replica.promote();
  mysql.swap();
  await moveInTurn(mysql, random.shuffled(members), random);
  // Only now, or an instance that trusted the old primary would still get fresh rows from it.
  await mysql.replica.follow(mysql.primary);
}

/**
 * The replica and one instance are cut off together, and carry on without the commits that they
 * missed. Those are still in Redis and in the other instances, which hold leases that the new primary
 * knows nothing of.
 */
export async function promoteLaggingReplica(deployment: Deployment, random: Random): Promise<void> {
  const { mysql, members, history } = deployment;
  const { primary: old, replica: heir } = mysql;
  const order = random.shuffled(members);
  const { toPrimary, toRedis } = order[0] as Member;

  toPrimary.refuse();
  toRedis.refuse();
  await heir.catchUpWith(old);
  await heir.holdBack();
  const kept = await readCommits(heir.asRoot);
  // A deletion is known by its shop's id, so the ids of lost shops must not be given out again.
  const nextId = (kept.findLast(({ id }) => id < ID_BASES.voucher)?.id ?? 0) + 1_000;
  await heir.asRoot.query(`ALTER TABLE shops AUTO_INCREMENT = ${nextId}`);
  await sleep(random.between(2_500, 3_500));

  // No writer's address leads there yet. Doing this first lets writes land while the old leases last.
  await heir.promote();
  await toRedis.restore();
  await old.demote();
  const demotedAt = performance.now();
  mysql.swap();
  toPrimary.redirect(heir.url);
  await toPrimary.restore();
  // Now the others are cut off. They cannot learn of the demotion, and answer until their leases end.
  const links = order.slice(1).flatMap((member) => [member.toPrimary, member.toRedis]);
  for (const link of links) link.refuse();
  await sleep(LEASE_MS);
  for (const link of links) await link.restore();
  // Long enough to meet the lost entries in Redis, before an instance that saw those commits arrives.
  await sleep(random.between(1_500, 2_500));
  await moveInTurn(mysql, order, random);

  const undoing = { possibleAt: demotedAt, dueAt: demotedAt + LEASE_MS };
  history.undo(await readCommits(old.asRoot), kept, undoing);
  await mysql.rebuildReplica();
}

/** As when a name in DNS changes: only new connections follow, and each instance in its own time. */
export async function moveInTurn(
  to: Record<'primary' | 'replica', { url: string }>,
  order: Member[],
  random: Random,
): Promise<void> {
  for (const { toPrimary, toReplica } of order) {
    toPrimary.redirect(to.primary.url);
    // Longer than a lease, so that writes on the new primary are due before the next instance moves.
    await sleep(random.between(1_200, 2_000));
    toReplica.redirect(to.replica.url);
  }
}
