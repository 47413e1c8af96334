import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{b as j,d as x,e as N}from"./chunk-XBFJCKOC.js";import{r as S}from"./chunk-BZG5LSTV.js";import{a as p,c as T,d as m,e as y}from"./chunk-ZEBTJ6PY.js";import{$ as O,W as b,o as h,v as w,w as k,y as $}from"./chunk-MNCKN5EQ.js";var P=5;async function z({snapshot:e,commits:i,results:o,failures:s},{filter:t}){let r=[...e.state.gates.values()],d=o.map(n=>n.cost).reduce(k,w),v=o.map(({job:n,ending:a,cost:c})=>({id:n,outcome:a.kind==="finished"?a.outcome:a.kind,usd:c.usd,tokens:c.tokens}));W({commit:i.at(-1)?.commit,jobs:v,gates:r.map(({id:n,title:a,project:c,url:f})=>({id:n,title:a,project:c,url:f})),usd:d.usd});let u=i.flatMap(({lines:n})=>n);u.length===0&&j("Nothing was due.");let E=o.map(({job:n,ending:a,cost:c})=>{let f=I(a);return`#### ${m(n)}, ${$(c)}

${p(f)}`}),l=r.map(({id:n,title:a,url:c})=>`- ${c?`[${m(n)}](${c})`:m(n)}: ${p(a)}`),g=["### Forgeline",e.state.control.paused&&"**The squad is paused.** Comment `/resume all` on any issue to go on.",u.length>0?`Project Runner committed:

${T(u.join(`
`))}`:"Nothing was due.",...E,l.length>0&&`#### Waiting for a person

${l.join(`
`)}`,...M(e,i)].filter(Boolean).join(`

`);await N(o.length>0?await t.redact(g):g),q(e.problems,s)}function M({state:e,definitions:i},o){let s=new Set(o.flatMap(({plan:t})=>t.story.map(({subject:r})=>r)));return[...e.projects.values()].filter(t=>s.has(t.id)||!h(t)).sort((t,r)=>Number(s.has(r.id))-Number(s.has(t.id))).slice(0,P).flatMap(t=>{let r=b(i,t),d=`#### ${m(t.id)} is ${t.status}, at ${m(t.phase)}`;return r?[`${d}

${y(r,t)}`]:[]})}function I(e){switch(e.kind){case"finished":return e.summary;case"failed":return e.error;case"exited":return`The command exited with code ${e.code}.`;case"suspended":return e.question??"It waits for a child."}}function W({commit:e="",jobs:i=[],gates:o=[],usd:s=0}){for(let[t,r]of Object.entries({changed:e!=="",commit:e,jobs:i,gates:o,usd:s}))S(t,r)}function q(e,i){let o=e.filter(({severity:t})=>t==="error");x(e.filter(({severity:t})=>t==="warning"));let s=o.length>0?["What depends on these files is left alone until they are fixed."]:[];if(i.length+o.length>0)throw new O([...s,...i].join(`
`),{findings:o})}export{z as a,W as b,q as c};
