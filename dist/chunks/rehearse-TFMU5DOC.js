import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as e,b as n}from"./chunk-YTLUIYOJ.js";import"./chunk-XOT7ALFO.js";import{b as a,c as m}from"./chunk-LPGDDIMX.js";import{b as i,e as s}from"./chunk-XBFJCKOC.js";import"./chunk-BZG5LSTV.js";import"./chunk-ZRYYK2AO.js";import"./chunk-T4MRUSLW.js";import"./chunk-Z6HDWT7N.js";import"./chunk-XTBSF6KL.js";import"./chunk-UGI7IDPO.js";import"./chunk-472Q56SQ.js";import"./chunk-GSYSMOPN.js";import"./chunk-UNR6VQHU.js";import"./chunk-65LOCRYV.js";import{c as t}from"./chunk-ZEBTJ6PY.js";import"./chunk-PXUJX6VA.js";import"./chunk-4AS2XKAI.js";import"./chunk-USQQ6TTH.js";import"./chunk-ECBX6JZM.js";import"./chunk-N4HBGI34.js";import"./chunk-DZX3TD2X.js";import"./chunk-WMQKMSX6.js";import"./chunk-EEVGZGA6.js";import"./chunk-MNCKN5EQ.js";import"./chunk-VL46VI5R.js";import"./chunk-ZUFGXFEK.js";async function g({runtime:r},p){let{steps:c,snapshot:f,failures:u}=await n({...r,facts:p,observe:r.world.observe}),o=await r.filter.redact(e(c,{diffs:!0}));i(`A dry run, which changes nothing.
${o}`),a({}),await s(`### Forgeline: a dry run

Nothing was changed. A real run would do this:

${t(o)}`),m(f.problems,u)}export{g as rehearse};
