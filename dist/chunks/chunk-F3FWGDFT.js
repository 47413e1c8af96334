import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{xa as i}from"./chunk-MNCKN5EQ.js";var d=["approve","changes","reject","pause","resume","cancel","forge"],m=1e4;function p(n){let e=n.trim(),[r,t=""]=/^\/([a-z]{3,20})(?![\p{L}\p{N}_/?-]|\.\w)[.,:!]*/iu.exec(e)??[];if(!r)return;let o=d.find(a=>a===t.toLowerCase());if(o)return{kind:"command",name:o,words:c(e.slice(r.length))};let s=t.toLowerCase()==="merge"?void 0:i(t,d);return s===void 0?void 0:{kind:"typo",meant:s}}function c(n){let e=n.replace(/\r\n?/g,`
`).trim();return e.length>m?`${e.slice(0,m)}
[cut: the rest is on GitHub]`:e}export{m as a,p as b,c};
