import * as fc from "fast-check";
import { expect, test } from "vitest";
import { service as slack } from "../../src/channels/services/slack.ts";
import { service as telegram } from "../../src/channels/services/telegram.ts";
import { splitText } from "../../src/channels/split-text.ts";
import { mayDeliverTo } from "../../src/core/channels/may-deliver.ts";
import { readSettings } from "../../src/files/settings.ts";
import { passedKeys } from "../../src/setup/model-keys.ts";

const read = (yaml: string) => readSettings("forgeline.yml", Buffer.from(yaml));

test.each([slack, telegram])("any text is split into whole parts that fit $baseUrl, and nothing is lost", (service) => {
  const runs = fc.tuple(fc.constantFrom("a", "&", "<", "😀", " ", "\n", "\n\n", " @x", " /y"), fc.nat(3000));
  const bare = (text: string) => text.replace(/\s|\u200b/g, "");
  fc.assert(
    fc.property(fc.array(runs, { maxLength: 8 }), (pieces) => {
      const text = pieces.map(([piece, times]) => piece.repeat(times)).join("");
      const parts = splitText(text, service);
      for (const part of parts)
        expect(part.length <= service.longest && part.isWellFormed() && /\S/.test(part)).toBe(true);
      expect(bare(parts.join(""))).toBe(bare(service.escape(text)));
    }),
    { seed: 5, numRuns: 60 },
  );
});

test("a bot may deliver only where the user configured or spoke from", () => {
  const { value } = read('channels:\n  slack: { target: C1, other_targets: [C2] }\n  github: { target: "#7" }');
  const may = (channel, to?, from?) => mayDeliverTo(value, { channel, to }, from);
  expect([may("slack"), may("slack", "C1"), may("slack", "C2"), may("github"), may("github", "7")]).not.toContain(
    false,
  );
  expect([may("slack", "C3"), may("telegram"), may("telegram", "C1"), may("github", "8")]).not.toContain(true);
  const from = { channel: "library", to: "ann" };
  expect([may("library", "ann", from), may("library", "bob", from)]).toEqual([true, false]);
});

test.each([
  ["slak: { target: C1 }", 'Did you mean "slack"'],
  ["slack: { gates: true }", 'Add "target"'],
  ["github: { target: general }", "an issue's number"],
  ["slack: { token_env: dummy-token-value }", "not its value"],
])("the channel %s is refused with its line", (yaml, words) => {
  expect(read(`channels:\n  ${yaml}`).problems).toMatchObject([{ line: 2, message: expect.stringContaining(words) }]);
});

test("the generated workflows pass each channel's token", () => {
  const keys = passedKeys(read("channels: { telegram: { token_env: TG } }").value);
  expect(keys).toEqual(expect.arrayContaining(["SLACK_BOT_TOKEN", "TG"]));
});
