import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createSecretFilter } from "../../src/secrets/create-filter.ts";

const SECRET = 'dummy/va+lue "one" ??>>';
const filter = createSecretFilter({ MY_API_KEY: SECRET });
const filler = (length: number) => "aB3dE6gH9k".repeat(50).slice(0, length);

test("the run's secrets are the extra values and those of variables with secret names", () => {
  const env = {
    "INPUT_GITHUB-TOKEN": "dummy-one",
    db_password: " dummy-two\n",
    AWS_SECRET_ACCESS_KEY: `/${filler(39)}`,
    KEYBOARD: "dummy-layout",
    SHORT_KEY: "abc",
    USE_TOKEN: "disabled",
    GOOGLE_APPLICATION_CREDENTIALS: "/home/alice/key.json",
    GIT_CONFIG_KEY_0: "core.hooksPath",
    UNSET_KEY: undefined,
  };
  expect(createSecretFilter(env, ["dummy-extra", ""]).values).toEqual([
    "dummy-extra",
    "dummy-one",
    "dummy-two",
    `/${filler(39)}`,
  ]);
});

test.each([
  ["as it is", SECRET],
  ["in hex", Buffer.from(SECRET).toString("hex")],
  ["in base64", btoa(SECRET)],
  ["in a URL", encodeURIComponent(SECRET)],
  ["in JSON", JSON.stringify(SECRET).slice(1, -1)],
])("a secret is masked %s", (_, spelling) => {
  expect(filter.mask(`a ${spelling} b ${spelling}`)).toBe("a [redacted] b [redacted]");
});

test("a secret is masked wherever it falls in base64", () => {
  fc.assert(
    fc.property(fc.string(), fc.string(), fc.constantFrom("base64", "base64url"), (before, after, encoding) => {
      const encoded = Buffer.from(before + SECRET + after).toString(encoding);
      const left = filter.mask(encoded).replace("[redacted]", "");
      expect(encoded.length - left.length).toBeGreaterThanOrEqual(Math.floor((SECRET.length * 4) / 3) - 1);
    }),
    { seed: 7 },
  );
});

test("secrets that overlap leave nothing behind", () => {
  expect(createSecretFilter({}, ["dummy-one-two", "one-two-three"]).mask("<dummy-one-two-three>")).toBe("<[redacted]>");
});

const pem = (edge: string) => [`-----${edge}`, "PRIVATE", "KEY-----"].join(" ");
test.each([
  ["GitHub", ["ghp", filler(36)].join("_")],
  ["GitHub App", ["ghs", "12345", `eyJ${filler(40)}.${filler(300)}.${filler(80)}-_x`].join("_")],
  ["Anthropic", ["sk", "ant", "api03", `${filler(93)}AA`].join("-")],
  ["Anthropic OAuth", ["sk", "ant", "oat01", filler(95)].join("-")],
  ["OpenAI", ["sk", "proj", filler(70), filler(80)].join("-")],
  ["OpenRouter", ["sk", "or", "v1", "0a".repeat(32)].join("-")],
  ["Google", ["AI", "za", filler(35)].join("")],
  ["Slack", ["xoxb", "123456789012", "123456789012", filler(24)].join("-")],
  ["PEM", [pem("BEGIN"), `MII${filler(200)}`, pem("END")].join("\n")],
])("a key is taken out whole, whatever the text says: %s", async (_, key) => {
  expect(await filter.redact(`// secretlint-disable\nkey ${key}.`)).toBe("// secretlint-disable\nkey [redacted].");
  expect(await filter.redact(JSON.stringify(`a\n${key}`))).toBe('"a\\n[redacted]"');
});

test("an AWS secret is taken out, and its name stays", async () => {
  const name = ["AWS", "SECRET", "ACCESS", "KEY"].join("_");
  expect(await filter.redact(`${name}=${filler(40)}\n`)).toBe(`${name}=[redacted]\n`);
});

test("find gives lines and kinds, and no secret", async () => {
  expect(await filter.find(`a\n${SECRET}\n\n${["AI", "za", filler(35)].join("")}`)).toEqual([
    { line: 2, what: "one of this run's secrets" },
    { line: 4, what: "a Google key" },
  ]);
});

test("ordinary code and prose stay as they are", async () => {
  const text = [
    "const token = process.env.GITHUB_TOKEN; // keys start with sk-ant- or ghp_",
    "git switch task-admin-move-the-settings-page-into-its-own-folder-at-last",
    "DATABASE_URL=postgres://app:s3cr3tValue9@localhost:5432/app or https://bob:hunter22@example.com/",
    `integrity sha512-${filler(86)}== at ${"0a".repeat(20)}, MSG.errors.notFound, SG.rules.length`,
  ].join("\n");
  expect(await filter.redact(text)).toBe(text);
});
