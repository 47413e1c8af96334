import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{f}from"./chunk-ECBX6JZM.js";import{q as p,ta as a}from"./chunk-MNCKN5EQ.js";var S=50,R=`| Slot | Result | Run | Ended | Missed | USD | Summary |
|---|---|---|---|---|---|---|`;function E(s){return s.split(`
`).flatMap(n=>d(n)??[])}function D(s,n,t){let r=a(n),e=(f(s,r)?.trimEnd()||R).split(`
`),i=d(e.at(-1)??""),u=t.status==="skipped"&&i?.status==="skipped"&&i.summary===t.summary;u&&e.pop(),e.push(h(u?{...t,missed:t.missed+i.missed+1}:t));let o=e.filter(d).length-S;s.files.set(r,{text:`${e.filter(m=>!(d(m)&&o-- >0)).join(`
`)}
`})}function h({slot:s,status:n,run:t="",ended:r,missed:e,usd:i,summary:u}){let o=u.replace(/[\\|<[]/g,"\\$&");return`| ${[s,n,t,r,e,+i.toFixed(4),o].join(" | ")} |`}function d(s){let n=s.match(/(?<=\|)(\\.|[^\\|])*(?=\|)/g)?.map(c=>c.trim().replace(/\\(.)/g,"$1"))??[],[t="",r,e,i="",u,o,m=""]=n,l=p.find(c=>c===r);return l&&{slot:t,status:l,run:e||void 0,ended:i,missed:Number(u)||0,usd:Number(o)||0,summary:m}}export{E as a,D as b};
