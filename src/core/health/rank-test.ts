/**
 * How often a shuffle of all the values would put `after` at least this high: the exact one-sided rank-sum test, with
 * ties. On zeros and ones it is Fisher's exact test. It assumes no distribution, and holds for any sample size.
 */
export function chanceOfRise(before: number[], after: number[]): number {
  const all = [...before, ...after].sort((a, b) => a - b);
  // Twice the mid-rank, which is a whole number.
  const rankOf = (value: number) => all.indexOf(value) + all.lastIndexOf(value);
  const observed = after.reduce((sum, value) => sum + rankOf(value), 0);

  // ways[k][sum]: the ways to pick k of the values so far, whose ranks add up to sum.
  const width = 2 * all.length * after.length + 1;
  const ways = Array.from({ length: after.length + 1 }, () => new Float64Array(width));
  ways[0]?.fill(1, 0, 1);
  for (const rank of all.map(rankOf)) {
    for (let k = after.length; k > 0; k--) {
      const [from, to] = [ways[k - 1], ways[k]] as [Float64Array, Float64Array];
      for (let sum = 0; sum <= rank * (k - 1); sum++) to[sum + rank] = (to[sum + rank] ?? 0) + (from[sum] ?? 0);
    }
  }
  const waysFrom = (least: number) => ways[after.length]?.subarray(least).reduce((a, b) => a + b, 0) ?? 0;
  return waysFrom(observed) / waysFrom(0);
}
