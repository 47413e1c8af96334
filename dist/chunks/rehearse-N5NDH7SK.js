import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as e,b as n}from"./chunk-KXW656EQ.js";import"./chunk-XOT7ALFO.js";import{b as a,c as m}from"./chunk-SFQCKSZX.js";import{b as i,e as s}from"./chunk-K4AT4BSV.js";import"./chunk-6CDIXOE6.js";import"./chunk-LIODZHUO.js";import"./chunk-B6GTPFN3.js";import"./chunk-XTBSF6KL.js";import"./chunk-YZRAVNNO.js";import"./chunk-6GKTCDSX.js";import"./chunk-ISBH2MUZ.js";import{c as t}from"./chunk-MXJFPOOC.js";import"./chunk-UGAART32.js";import"./chunk-24EUIXKP.js";import"./chunk-PXUJX6VA.js";import"./chunk-VABGHS7J.js";import"./chunk-THFZZIC2.js";import"./chunk-5MZ25IFS.js";async function g({runtime:r},p){let{steps:c,snapshot:f,failures:u}=await n({...r,facts:p,observe:r.world.observe}),o=await r.filter.redact(e(c,{diffs:!0}));i(`A dry run, which changes nothing.
${o}`),a({}),await s(`### Forgeline: a dry run

Nothing was changed. A real run would do this:

${t(o)}`),m(f.problems,u)}export{g as rehearse};
