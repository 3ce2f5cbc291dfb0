<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="lab" tests="1" failures="0" errors="0">
 <testsuite name="life" tests="1" failures="0" errors="0" skipped="0">
  <testcase classname="life" name="jit" time="0.000008">
   <system-out>ok</system-out>
  </testcase>
 </testsuite>
</testsuites>
