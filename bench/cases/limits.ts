import type { Comparison } from "../case.ts";
import { LARGE_INPUTS, type LargeInput } from "../large-inputs.ts";

const SAMPLES = 7;
/** A larger heap costs the collector more for each byte. A quadratic reader would take 100 times as long. */
const AIM = 15;

/** Processor time for one read. Both sizes read as much in all, so that each pays for its own garbage. */
function timeOf({ name, text, read, problem }: LargeInput, size: number): number {
  const [input, reads] = [text(size), 10 / size];
  const before = process.cpuUsage();
  for (let count = 0; count < reads; count++) {
    const said = read(input);
    if (problem ? !problem.test(said ?? "") : said) throw new Error(`Reading ${name} gave: ${said}`);
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / reads;
}

export default LARGE_INPUTS.map(
  (input): Comparison => ({
    name: `Ten times the input: ${input.name}`,
    aim: `at most ${AIM} times`,
    async compare() {
      const rounds = Array.from({ length: SAMPLES }, () => [timeOf(input, 10), timeOf(input, 1)] as const);
      const [ms = 0, against = 0] = ([0, 1] as const).map(
        (side) => rounds.map((round) => round[side]).sort((a, b) => a - b)[(SAMPLES - 1) / 2],
      );
      return { ms, against, result: `${(ms / against).toFixed(1)} times`, isMet: ms <= AIM * against };
    },
  }),
);
