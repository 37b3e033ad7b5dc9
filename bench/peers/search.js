// The shortest run in which a trainer reaches the goal. Lengths are rungs of a ladder, four to each doubling.

export const GOAL = 0.1;
const RUNGS = 4;
/** Shorter runs than this cannot be timed in a browser. */
const LOWEST = -7 * RUNGS;

export const secondsAt = (rung) => 2 ** (rung / RUNGS);
export const rungOf = (seconds) => Math.round(RUNGS * Math.log2(seconds));

/** Whether the median of three seeds reaches the goal. The third runs only if the first two disagree. */
async function passes(runner, target, rung) {
  const reaches = async (seed) => (await runner.run(target, secondsAt(rung), seed)).kl <= GOAL;
  const first = await reaches(1);
  return first === (await reaches(2)) ? first : reaches(3);
}

/** Doubles or halves from `start`, then bisects. Gives the lowest rung that passes, or one past `highest`. */
export async function lowestRung(runner, target, start, highest) {
  let [failed, passed, rung] = [LOWEST - 1, highest + 1, Math.min(start, highest)];
  while (passed - failed > 1) {
    if (await passes(runner, target, rung)) passed = rung;
    else failed = rung;
    if (passed > highest) rung = Math.min(rung + RUNGS, highest);
    else rung = Math.max(rung - RUNGS, (failed + passed) >> 1);
  }
  return passed;
}
