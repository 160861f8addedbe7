%YAML:1.0
---
xaccel_StereoConstantSpaceBP:
   name: xaccel_StereoConstantSpaceBP
   formatVersion: 1
   minDisparity: -3
   numDisparities: 40
   numIters: 9
   numLevels: 7
   nrPlane: 11
   msgType: 3
   maxDataTerm: 1.7500000000000000e+01
   dataWeight: 7.0000000000000007e-02
   maxDiscTerm: 9.0000000000000002e-01
   discSingleJump: 2.9999999999999999e-01
   useLocalInitDataCost: 0
   costType: 1
   leftRightCheck: 2
   subpixel: 0
   disparityType: 5
   inputBits: 12
