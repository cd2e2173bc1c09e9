<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="sayso" time="61.500" tests="15" failures="5" errors="4">
  <testsuite name="specs/pay.feature" time="7.200" tests="7" failures="4" errors="0" skipped="2" timestamp="2030-03-17T17:46:40.100Z">
    <properties>
      <property name="url" value="http://shop.test/"/>
      <property name="environment" value="staging"/>
      <property name="build" value="2.14.0"/>
      <property name="commit" value="9f86d08"/>
      <property name="browser" value="Chromium 156"/>
    </properties>
    <testcase name="C101 Listing the orders (status: open)" classname="specs/pay.feature" time="1.200">
      <properties>
        <property name="test_id" value="C101"/>
        <property name="requirements" value="SHOP-7"/>
        <property name="tags" value="smoke,REQ_SHOP-7"/>
      </properties>
      <system-out>specs/pay.feature:3
pass: Given these orders
note: And no login is needed
pass: Then one order is listed
[[PROPERTY|id=C101]]
[[PROPERTY|tag=smoke]]
[[PROPERTY|tag=REQ_SHOP-7]]</system-out>
    </testcase>
    <testcase name="SHOP-12 Paying by card" classname="specs/pay.feature" time="1.200">
      <properties>
        <property name="test_key" value="SHOP-12"/>
        <property name="testrail_attachment" value="report/images/6b7fa434f92a8b80.png"/>
      </properties>
      <failure message="the page contradicts this sentence: expected &quot;Total&quot; of page = &quot;£40.00&quot;, observed &quot;£20.00&quot;" type="fail">fail: the page contradicts this sentence
  --&gt; specs/pay.feature:15:10
   |
15 | the total is £40.00
   |              ^^^^^^
   |
   = step: expect &quot;Total&quot; of page = &quot;£40.00&quot; (written by the grammar)
   = expected: &quot;Total&quot; of page = &quot;£40.00&quot;
   = observed: &quot;£20.00&quot;
   = screenshot: images/6b7fa434f92a8b80.png
   = reproduce: sayso run specs/pay.feature:14 --seed 7</failure>
      <system-out>specs/pay.feature:14
the page contradicts this sentence: expected &quot;Total&quot; of page = &quot;£40.00&quot;, observed &quot;£20.00&quot;
fail: Then the total is £40.00
not run: And a receipt is sent
[[PROPERTY|id=SHOP-12]]
[[ATTACHMENT|report/images/6b7fa434f92a8b80.png]]</system-out>
    </testcase>
    <testcase name="Paying with a voucher" classname="specs/pay.feature" time="1.200">
      <failure message="there is no button &quot;Pay&quot;" type="fail">fail: there is no button &quot;Pay&quot;
  --&gt; specs/pay.feature:19:10
   |
19 | I click &quot;Pay&quot;
   | ^^^^^^^^^^^^^
   |
   = step: click button &quot;Pay&quot; (written by the grammar)</failure>
      <system-out>specs/pay.feature:18
there is no button &quot;Pay&quot;
fail: When I click &quot;Pay&quot;</system-out>
    </testcase>
    <testcase name="Paying twice" classname="specs/pay.feature" time="1.200">
      <failure message="there is no button &quot;Pay&quot;" type="fail">fail: there is no button &quot;Pay&quot;
  --&gt; specs/pay.feature:22:10
   |
22 | I click &quot;Pay&quot;
   | ^^^^^^^^^^^^^
   |
   = step: click button &quot;Pay&quot; (written by the grammar)</failure>
      <system-out>specs/pay.feature:21
there is no button &quot;Pay&quot;
fail: When I click &quot;Pay&quot;</system-out>
    </testcase>
    <testcase name="Rounding" classname="specs/pay.feature" time="1.200">
      <properties>
        <property name="tags" value="sayso:known"/>
      </properties>
      <skipped message="known failure until 2031-03-31: due in the spring release; the page contradicts this sentence: expected &quot;Tax&quot; of page = &quot;£3.33&quot;, observed &quot;£3.34&quot;">fail: the page contradicts this sentence
  --&gt; specs/pay.feature:25:10
   |
25 | the tax is £3.33
   | ^^^^^^^^^^^^^^^^
   |
   = expected: &quot;Tax&quot; of page = &quot;£3.33&quot;
   = observed: &quot;£3.34&quot;</skipped>
      <system-out>specs/pay.feature:24
known failure until 2031-03-31: due in the spring release; the page contradicts this sentence: expected &quot;Tax&quot; of page = &quot;£3.33&quot;, observed &quot;£3.34&quot;
fail: Then the tax is £3.33
[[PROPERTY|tag=sayso:known]]</system-out>
    </testcase>
    <testcase name="Refunding" classname="specs/pay.feature" time="1.200">
      <failure message="the entry as a known failure expired after 2029-12-31: SHOP-31; the server answered with an error: I ask for a refund" type="fail">fail: the server answered with an error
  --&gt; specs/pay.feature:28:10
   |
28 | I ask for a refund
   | ^^^^^^^^^^^^^^^^^^
   |
   = authority: implicit: no app should do this, whatever the spec says</failure>
      <system-out>specs/pay.feature:27
the entry as a known failure expired after 2029-12-31: SHOP-31; the server answered with an error: I ask for a refund
fail: When I ask for a refund</system-out>
    </testcase>
    <testcase name="TC-7 Paying at the till" classname="specs/pay.feature" time="0.000">
      <properties>
        <property name="test_key" value="TC-7"/>
        <property name="tags" value="sayso:not-run,sayso:manual"/>
      </properties>
      <skipped message="manual case until 2031-06-30: needs a card reader">manual case until 2031-06-30: needs a card reader</skipped>
      <system-out>specs/pay.feature:30
manual case until 2031-06-30: needs a card reader
not run: When I tap my card
[[PROPERTY|id=TC-7]]
[[PROPERTY|tag=sayso:not-run]]
[[PROPERTY|tag=sayso:manual]]</system-out>
    </testcase>
  </testsuite>
  <testsuite name="specs/shop.md" time="4.830" tests="6" failures="0" errors="3" skipped="0" timestamp="2030-03-17T17:46:40.000Z">
    <properties>
      <property name="url" value="http://shop.test/"/>
      <property name="environment" value="staging"/>
      <property name="build" value="2.14.0"/>
      <property name="commit" value="9f86d08"/>
      <property name="browser" value="Chromium 156"/>
    </properties>
    <testcase name="A friendly greeting" classname="specs/shop.md" time="1.200">
      <properties>
        <property name="tags" value="sayso:judged"/>
      </properties>
      <system-out>specs/shop.md:1
judged: the pass rests on a model&apos;s opinion
pass: Expected: The tone is warm
[[PROPERTY|tag=sayso:judged]]</system-out>
    </testcase>
    <testcase name="Searching" classname="specs/shop.md" time="1.200">
      <properties>
        <property name="tags" value="sayso:flaky"/>
      </properties>
      <flakyFailure message="the page contradicts this sentence: expected count of cards = 1, observed 0" type="fail">
        <stackTrace>fail: the page contradicts this sentence
 --&gt; specs/shop.md:7:4
  |
7 | One bench is found
  | ^^^^^^^^^^^^^^^^^^
  |
  = expected: count of cards = 1
  = observed: 0</stackTrace>
      </flakyFailure>
      <flakyError message="the browser ended" type="inconclusive">
        <stackTrace>inconclusive: the browser ended
--&gt; specs/shop.md:5:1</stackTrace>
      </flakyError>
      <system-out>specs/shop.md:5
flaky: it passed only on a retry
pass: 1. One bench is found
[[PROPERTY|tag=sayso:flaky]]</system-out>
    </testcase>
    <testcase name="Sorting" classname="specs/shop.md" time="1.200">
      <system-out>specs/shop.md:9
it passes, so its entry as a known failure can go: SHOP-9
pass: 1. Prices rise</system-out>
    </testcase>
    <testcase name="TC-11 The banner" classname="specs/shop.md" time="1.200">
      <properties>
        <property name="test_key" value="TC-11"/>
        <property name="tags" value="sayso:inconclusive"/>
      </properties>
      <error message="inconclusive: this sentence is not understood: It looks right" type="inconclusive">inconclusive: this sentence is not understood
  --&gt; specs/shop.md:15:4
   |
15 | It looks right
   | ^^^^^^^^^^^^^^
   |
   = help: say what the page shows</error>
      <system-out>specs/shop.md:13
inconclusive: this sentence is not understood: It looks right
inconclusive: 1. It looks right
[[PROPERTY|id=TC-11]]
[[PROPERTY|tag=sayso:inconclusive]]</system-out>
    </testcase>
    <testcase name="Reordering" classname="specs/shop.md" time="0.030">
      <properties>
        <property name="tags" value="sayso:inconclusive"/>
      </properties>
      <error message="inconclusive: the hook `reset` failed" type="inconclusive">inconclusive: the hook `reset` failed
--&gt; specs/shop.md:17:1</error>
      <system-out>specs/shop.md:17
inconclusive: the hook `reset` failed
not run: 1. Open the last order
[[PROPERTY|tag=sayso:inconclusive]]</system-out>
    </testcase>
    <testcase name="Signing out" classname="specs/shop.md" time="0.000">
      <properties>
        <property name="tags" value="sayso:not-run"/>
      </properties>
      <error message="not run: the run was interrupted" type="not_run">not run: the run was interrupted</error>
      <system-out>specs/shop.md:21
not run: the run was interrupted
not run: 1. Sign out
[[PROPERTY|tag=sayso:not-run]]</system-out>
    </testcase>
  </testsuite>
  <testsuite name="a,b &lt;i&gt;.xlsx" time="1.200" tests="1" failures="1" errors="0" skipped="0" timestamp="2030-03-17T17:46:40.000Z">
    <properties>
      <property name="url" value="http://shop.test/"/>
      <property name="environment" value="staging"/>
      <property name="build" value="2.14.0"/>
      <property name="commit" value="9f86d08"/>
      <property name="browser" value="Chromium 156"/>
    </properties>
    <testcase name="&lt;7&gt; &lt;/testcase&gt; &amp; &quot;q&quot; [31m @all" classname="a,b &lt;i&gt;.xlsx" time="1.200">
      <properties>
        <property name="tags" value="a b]]"/>
      </properties>
      <failure message="::error::50%0A ##[error]: expected &lt;script&gt;alert(1)&lt;/script&gt;, observed one  ::add-mask::two ``` [ [ATTACHMENT|notes.txt]]" type="fail">fail: ::error::50%0A #♯[error]
 --&gt; a,b &lt;i&gt;.xlsx:Cases!C4
  |
4 | It shows &lt;b&gt;&amp;amp;&lt;/b&gt; ]]&gt; ``` &quot;x&quot;
  | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  |
  = expected: &lt;script&gt;alert(1)&lt;/script&gt;
  = observed: one
              ∶:add-mask::two
              ```
              [ [ATTACHMENT|notes.txt]]</failure>
      <system-out>a,b &lt;i&gt;.xlsx:Cases!A4
::error::50%0A ##[error]: expected &lt;script&gt;alert(1)&lt;/script&gt;, observed one  ::add-mask::two ``` [ [ATTACHMENT|notes.txt]]
fail: It shows &lt;b&gt;&amp;amp;&lt;/b&gt; ]]&gt; ``` &quot;x&quot;
[[PROPERTY|id=&lt;7&gt;]]
[[PROPERTY|tag=a b))]]</system-out>
    </testcase>
  </testsuite>
  <testsuite name="sayso" time="0.000" tests="1" failures="0" errors="1" skipped="0" timestamp="2030-03-17T17:46:40.000Z">
    <properties>
      <property name="url" value="http://shop.test/"/>
      <property name="environment" value="staging"/>
      <property name="build" value="2.14.0"/>
      <property name="commit" value="9f86d08"/>
      <property name="browser" value="Chromium 156"/>
    </properties>
    <testcase name="The run as a whole" classname="sayso" time="0.000">
      <properties>
        <property name="tags" value="sayso:inconclusive"/>
      </properties>
      <error message="inconclusive: the hook `teardown` failed: &lt;exit 1&gt;" type="inconclusive">inconclusive: the hook `teardown` failed: &lt;exit 1&gt;</error>
      <system-out>inconclusive: the hook `teardown` failed: &lt;exit 1&gt;
[[PROPERTY|tag=sayso:inconclusive]]</system-out>
    </testcase>
  </testsuite>
</testsuites>
