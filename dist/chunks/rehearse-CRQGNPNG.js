import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as e,b as n}from"./chunk-TLQXCDCU.js";import"./chunk-XOT7ALFO.js";import{b as a,c as m}from"./chunk-PO7W4SB6.js";import{b as i,e as s}from"./chunk-EDFZBW4F.js";import"./chunk-6CDIXOE6.js";import"./chunk-OJNQNOBQ.js";import"./chunk-OHHCNZKG.js";import"./chunk-XTBSF6KL.js";import"./chunk-742N5HHG.js";import"./chunk-ZYECJUAC.js";import"./chunk-LERZJPXP.js";import{c as t}from"./chunk-MXJFPOOC.js";import"./chunk-LHSEK66S.js";import"./chunk-24EUIXKP.js";import"./chunk-PXUJX6VA.js";import"./chunk-75J5VY4R.js";import"./chunk-MH2ERLZO.js";import"./chunk-5MZ25IFS.js";async function g({runtime:r},p){let{steps:c,snapshot:f,failures:u}=await n({...r,facts:p,observe:r.world.observe}),o=await r.filter.redact(e(c,{diffs:!0}));i(`A dry run, which changes nothing.
${o}`),a({}),await s(`### Forgeline: a dry run

Nothing was changed. A real run would do this:

${t(o)}`),m(f.problems,u)}export{g as rehearse};
