import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{s as o}from"./chunk-75J5VY4R.js";import"./chunk-MH2ERLZO.js";import"./chunk-5MZ25IFS.js";export{o as status};
