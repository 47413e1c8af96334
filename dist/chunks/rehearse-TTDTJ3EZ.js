import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as e,b as n}from"./chunk-NA7LP4BS.js";import"./chunk-XOT7ALFO.js";import{b as a,c as m}from"./chunk-LLFFUTHU.js";import{b as i,e as s}from"./chunk-YK4QOJL6.js";import"./chunk-6CDIXOE6.js";import"./chunk-K5C5YFQZ.js";import"./chunk-XF2OUKMN.js";import"./chunk-XTBSF6KL.js";import"./chunk-KOI4CVV7.js";import"./chunk-6IDNIAIE.js";import"./chunk-WRIEU46L.js";import{c as t}from"./chunk-MXJFPOOC.js";import"./chunk-IYNGUZLC.js";import"./chunk-24EUIXKP.js";import"./chunk-PXUJX6VA.js";import"./chunk-FFNEZCTL.js";import"./chunk-MMCWOYZL.js";import"./chunk-5MZ25IFS.js";async function g({runtime:r},p){let{steps:c,snapshot:f,failures:u}=await n({...r,facts:p,observe:r.world.observe}),o=await r.filter.redact(e(c,{diffs:!0}));i(`A dry run, which changes nothing.
${o}`),a({}),await s(`### Forgeline: a dry run

Nothing was changed. A real run would do this:

${t(o)}`),m(f.problems,u)}export{g as rehearse};
