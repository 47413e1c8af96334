import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as e,b as n}from"./chunk-Y3KZY6WA.js";import"./chunk-XOT7ALFO.js";import{b as a,c as m}from"./chunk-XZXLA2VZ.js";import{b as i,e as s}from"./chunk-FJ6R3J7L.js";import"./chunk-6CDIXOE6.js";import"./chunk-GKDETWNB.js";import"./chunk-5LTS6BQ5.js";import"./chunk-XTBSF6KL.js";import"./chunk-C2VNDMVZ.js";import"./chunk-XG2GQKEY.js";import"./chunk-73G7FLR7.js";import{c as t}from"./chunk-MXJFPOOC.js";import"./chunk-2DC4ZUO3.js";import"./chunk-24EUIXKP.js";import"./chunk-PXUJX6VA.js";import"./chunk-VBM3NT4L.js";import"./chunk-WSDRMU2S.js";import"./chunk-5MZ25IFS.js";async function g({runtime:r},p){let{steps:c,snapshot:f,failures:u}=await n({...r,facts:p,observe:r.world.observe}),o=await r.filter.redact(e(c,{diffs:!0}));i(`A dry run, which changes nothing.
${o}`),a({}),await s(`### Forgeline: a dry run

Nothing was changed. A real run would do this:

${t(o)}`),m(f.problems,u)}export{g as rehearse};
