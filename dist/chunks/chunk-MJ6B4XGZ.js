var h=Object.defineProperty;var N=Object.getOwnPropertyDescriptor;var M=Object.getOwnPropertyNames;var q=Object.prototype.hasOwnProperty;var I=(e,s)=>{for(var a in s)h(e,a,{get:s[a],enumerable:!0})},T=(e,s,a,n)=>{if(s&&typeof s=="object"||typeof s=="function")for(let t of M(s))!q.call(e,t)&&t!==a&&h(e,t,{get:()=>s[t],enumerable:!(n=N(s,t))||n.enumerable});return e};var W=e=>T(h({},"__esModule",{value:!0}),e);var S={};I(S,{a:()=>k,b:()=>g,c:()=>j});module.exports=W(S);var w=require("./chunk-4ANQQXOL.js"),m=require("./chunk-54TCD7MS.js"),y=require("./chunk-VZ4A2P5A.js"),l=require("./chunk-2QK6P7PE.js"),i=require("./chunk-UD3JR67U.js"),F=5;async function k({snapshot:e,commits:s,results:a,failures:n},{filter:t}){let r=[...e.state.gates.values()],c=a.map(o=>o.cost).reduce(i.G,i.F),v=a.map(({job:o,ending:d,cost:u})=>({id:o,outcome:d.kind==="finished"?d.outcome:d.kind,usd:u.usd,tokens:u.tokens}));g({commit:s.at(-1)?.commit,jobs:v,gates:r.map(({id:o,title:d,project:u,url:p})=>({id:o,title:d,project:u,url:p})),usd:c.usd});let f=s.flatMap(({lines:o})=>o);f.length===0&&(0,m.b)("Nothing was due.");let x=a.map(({job:o,ending:d,cost:u})=>{let p=P(d);return`#### ${(0,l.d)(o)}, ${(0,i.I)(u)}

${(0,l.a)(p)}`}),$=r.map(({id:o,title:d,url:u})=>`- ${u?`[${(0,l.d)(o)}](${u})`:(0,l.d)(o)}: ${(0,l.a)(d)}`),b=["### Forgeline",e.state.control.paused&&"**The squad is paused.** Comment `/resume all` on any issue to go on.",f.length>0?`Project Runner committed:

${(0,l.c)(f.join(`
`))}`:"Nothing was due.",...x,$.length>0&&`#### Waiting for a person

${$.join(`
`)}`,...O(e,s)].filter(Boolean).join(`

`);await(0,m.e)(a.length>0?await t.redact(b):b),j(e.problems,n)}function O({state:e,definitions:s},a){let n=new Set(a.flatMap(({plan:t})=>t.story.map(({subject:r})=>r)));return[...e.projects.values()].filter(t=>n.has(t.id)||!(0,i.u)(t)).sort((t,r)=>Number(n.has(r.id))-Number(n.has(t.id))).slice(0,F).flatMap(t=>{let r=(0,i.ia)(s,t),c=`#### ${(0,l.d)(t.id)} is ${t.status}, at ${(0,l.d)(t.phase)}`;return r?[`${c}

${(0,w.a)(r,t)}`]:[]})}function P(e){switch(e.kind){case"finished":return e.summary;case"failed":return e.error;case"exited":return`The command exited with code ${e.code}.`;case"suspended":return e.question??"It waits for a child."}}function g({commit:e="",jobs:s=[],gates:a=[],usd:n=0}){for(let[t,r]of Object.entries({changed:e!=="",commit:e,jobs:s,gates:a,usd:n}))(0,y.r)(t,r)}function j(e,s){let a=e.filter(i.Lb);(0,m.d)(e.filter(({severity:t})=>t==="warning"));let n=a.length>0?["What depends on these files is left alone until they are fixed."]:[];if(s.length+a.length>0)throw new i.na([...n,...s].join(`
`),{findings:a})}0&&(module.exports={a,b,c});
