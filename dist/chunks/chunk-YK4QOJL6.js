import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{b as c,t as l,w as p,x as o,z as d}from"./chunk-6CDIXOE6.js";import{c as f}from"./chunk-MXJFPOOC.js";import{b as m}from"./chunk-IYNGUZLC.js";import{G as s,H as n,Ua as a}from"./chunk-MMCWOYZL.js";var S=3e5,r=m(process.env);function _(e){r=e}function i(e){return r.mask(e).replace(/[^\P{Cc}\n\t]/gu,"").replace(/^([^\S\n]*):(?=:)/gm,"$1: ").replaceAll("##[","# #[")}function v(e){d(i(e))}function $(e){e.kind==="warning"?o(i(e.text)):e.kind!=="said"&&v(e.kind==="commit"?e.lines.join(`
`):`  ${e.job}: ${e.text}`)}function w(e){for(let{file:t,line:u,severity:g,message:P}of e)(g==="error"?p:o)(i(P),{file:t,startLine:u})}async function x(e){process.env.GITHUB_STEP_SUMMARY&&await c.addRaw(r.mask(e).slice(0,S),!0).write()}async function j(e){let t=e instanceof s?e.findings:[];w(t),l(i(n(e))),await x(`### Forgeline stopped

${f([...t.map(a),n(e)].join(`
`))}`)}export{_ as a,v as b,$ as c,w as d,x as e,j as f};
