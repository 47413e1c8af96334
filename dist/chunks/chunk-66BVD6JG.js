import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as n}from"./chunk-GPBKV7H7.js";import{g as e}from"./chunk-M7QLALVR.js";import{O as i}from"./chunk-YSCJT4ST.js";import{$ as r}from"./chunk-MNCKN5EQ.js";function c(s,o,m){let t=i(e,n(s,o)??m);if(!t.success)throw new r(`--${o} ${t.issues[0].message}`);return t.output}export{c as a};
