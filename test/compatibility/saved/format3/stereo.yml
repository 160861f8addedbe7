%YAML:1.0
---
xaccel_StereoConstantSpaceBP:
   name: xaccel_StereoConstantSpaceBP
   formatVersion: 3
   minDisparity: -3
   disparities: 40
   iterations: 9
   levels: 7
   candidates: 11
   bits: 12
   maxDataTerm: 1.7500000000000000e+01
   dataWeight: 7.0000000000000007e-02
   maxDiscTerm: 9.0000000000000002e-01
   discSingleJump: 2.9999999999999999e-01
   cost: 1
   check: 2
   order: 1
   localMinima: 0
   subpixel: 0
   speckleSize: 150
   speckleRange: 4
   dtype: 5
   msgType: 3
