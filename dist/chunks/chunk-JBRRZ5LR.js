import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{b as l}from"./chunk-EJWZA7MC.js";import{d as p}from"./chunk-NBQVUYTK.js";import{a as d}from"./chunk-ZEBTJ6PY.js";import{b as c,c as u}from"./chunk-FDCLF2LS.js";var n=3e4;async function F(e,t,f){let r=await e.thread(t.thread);if(!r)return"lost";let m=t.updates??t.id,i=((f||t.updates)&&r.comments>0?await e.comments(r.number):[]).filter(({body:s})=>u(s,"notice")===m),h=await Promise.all(i.map(s=>p(e,s))),o=i[h.indexOf(!0)];if(t.state&&r.open!==(t.state==="open"))try{await e.edit(r.number,{state:t.state})}catch(s){if(l(s,422)&&t.state==="open")return"lost";throw s}let a=`${c("notice",m)}
${t.quotes?w(t.text):t.text}`;return o?t.updates&&o.body!==a&&await e.editComment(o.id,a):await e.comment(r.number,a),"sent"}function w(e){let t=e.length>n?`

[${e.length-n} characters cut]`:"";return`${d(e.slice(0,n).toWellFormed())}${t}`}export{F as a};
