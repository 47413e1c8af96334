import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import"./chunk-DZX3TD2X.js";import{b as o,c as r,d as m,e as p,f as t}from"./chunk-WMQKMSX6.js";import"./chunk-EEVGZGA6.js";import"./chunk-MNCKN5EQ.js";import"./chunk-VL46VI5R.js";import"./chunk-ZUFGXFEK.js";export{o as MOST_MISSED,r as cronProblem,p as latestSlot,t as shortestGapMs,m as slotAfter};
