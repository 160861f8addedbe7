%YAML:1.0
---
xaccel_Superpixels:
   name: xaccel_Superpixels
   formatVersion: 3
   size: 11
   count: 77
   minArea: 30
   iterations: 2
   compactness: 7.5000000000000000e+00
   colorDeviation: 3.
   beta: 2.9999999999999999e-01
   alpha: 20.
   splitAndMerge: 0
   order: 1
   method: 1
   color: 1
   sigma: 2.5000000000000000e-01
   videoMode: 1
