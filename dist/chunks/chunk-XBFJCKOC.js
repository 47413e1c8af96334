import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{b as l,t as d,w as p,x as o,z as u}from"./chunk-BZG5LSTV.js";import{b as c}from"./chunk-ZRYYK2AO.js";import{c as a}from"./chunk-ZEBTJ6PY.js";import{$ as s,aa as n,sb as f}from"./chunk-MNCKN5EQ.js";import{b as m}from"./chunk-VL46VI5R.js";var S=3e5,r=c(process.env);function j(e){r=e}function i(e){return m(r.mask(e))}function w(e){u(i(e))}function T(e){e.kind==="warning"?o(i(e.text)):e.kind!=="said"&&w(e.kind==="commit"?e.lines.join(`
`):`  ${e.job}: ${e.text}`)}function x(e){for(let{file:t,line:g,severity:v,message:P}of e)(v==="error"?p:o)(i(P),{file:t,startLine:g})}async function y(e){process.env.GITHUB_STEP_SUMMARY&&await l.addRaw(r.mask(e).slice(0,S),!0).write()}async function U(e){let t=e instanceof s?e.findings:[];x(t),d(i(n(e))),await y(`### Forgeline stopped

${a([...t.map(f),n(e)].join(`
`))}`)}export{j as a,w as b,T as c,x as d,y as e,U as f};
