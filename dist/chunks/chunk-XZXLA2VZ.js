import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{b as $,d as y,e as T}from"./chunk-FJ6R3J7L.js";import{r as j}from"./chunk-6CDIXOE6.js";import{a as p,c as k,d as m}from"./chunk-MXJFPOOC.js";import{H as b,s as l,t as h,v as w}from"./chunk-WSDRMU2S.js";async function A({snapshot:t,commits:r,results:o,failures:a},{filter:s}){let c=[...t.state.gates.values()],x=o.map(e=>e.cost).reduce(h,l),O=o.map(({job:e,ending:n,cost:i})=>({id:e,outcome:n.kind==="finished"?n.outcome:n.kind,usd:i.usd,tokens:i.tokens}));v({commit:r.at(-1)?.commit,jobs:O,gates:c.map(({id:e,title:n,project:i,url:u})=>({id:e,title:n,project:i,url:u})),usd:x.usd});let d=r.flatMap(({lines:e})=>e);d.length===0&&$("Nothing was due.");let S=o.map(({job:e,ending:n,cost:i})=>{let u=N(n);return`#### ${m(e)}, ${w(i)}

${p(u)}`}),f=c.map(({id:e,title:n,url:i})=>`- ${i?`[${m(e)}](${i})`:m(e)}: ${p(n)}`),g=["### Forgeline",t.state.control.paused&&"**The squad is paused.** Comment `/resume all` on any issue to go on.",d.length>0?`Project Runner committed:

${k(d.join(`
`))}`:"Nothing was due.",...S,f.length>0&&`#### Waiting for a person

${f.join(`
`)}`].filter(Boolean).join(`

`);await T(o.length>0?await s.redact(g):g),E(t.problems,a)}function N(t){switch(t.kind){case"finished":return t.summary;case"failed":return t.error;case"exited":return`The command exited with code ${t.code}.`;case"suspended":return t.question??"It waits for a child."}}function v({commit:t="",jobs:r=[],gates:o=[],usd:a=0}){for(let[s,c]of Object.entries({changed:t!=="",commit:t,jobs:r,gates:o,usd:a}))j(s,c)}function E(t,r){let o=t.filter(({severity:s})=>s==="error");y(t.filter(({severity:s})=>s==="warning"));let a=o.length>0?["What depends on these files is left alone until they are fixed."]:[];if(r.length+o.length>0)throw new b([...a,...r].join(`
`),{findings:o})}export{A as a,v as b,E as c};
