<?xml version="1.0"?>
<opencv_storage>
<xaccel_Superpixels>
  <name>xaccel_Superpixels</name>
  <formatVersion>2</formatVersion>
  <size>11</size>
  <count>77</count>
  <minArea>30</minArea>
  <iterations>2</iterations>
  <compactness>7.5000000000000000e+00</compactness>
  <colorDeviation>3.</colorDeviation>
  <beta>2.9999999999999999e-01</beta>
  <alpha>20.</alpha>
  <splitAndMerge>0</splitAndMerge>
  <order>1</order>
  <videoMode>1</videoMode></xaccel_Superpixels>
</opencv_storage>
