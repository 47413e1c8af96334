import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as o}from"./chunk-L6G6V5RY.js";import"./chunk-RBCR6P5F.js";import"./chunk-75J5VY4R.js";import"./chunk-MH2ERLZO.js";import"./chunk-5MZ25IFS.js";export{o as restForge};
