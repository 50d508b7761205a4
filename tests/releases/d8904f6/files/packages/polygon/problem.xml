<?xml version="1.0" encoding="utf-8"?>
<problem short-name="double">
  <judging>
    <testset name="tests">
      <time-limit>2000</time-limit>
      <memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <tests>
        <test method="manual" sample="true"/>
        <test method="generated" cmd="gen 100 114"/>
      </tests>
    </testset>
  </judging>
  <files><executables><executable><source path="files/gen.c" type="c.gcc"/></executable></executables></files>
  <assets>
    <checker type="testlib"><source path="files/check.c" type="c.gcc"/></checker>
    <solutions>
      <solution tag="main"><source path="solutions/right.c" type="c.gcc"/></solution>
      <solution tag="wrong-answer"><source path="solutions/wrong.c" type="c.gcc"/></solution>
    </solutions>
  </assets>
</problem>
