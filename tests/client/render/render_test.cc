#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/render/graph_drawing.h"
#include "client/render/inspection.h"
#include "client/render/sketch.h"
#include "client/render/table.h"
#include "client/text/parse.h"

namespace posewire {
namespace {

using testing::HasSubstr;

TEST(Table, AlignsByCharactersAndHidesControlCodes) {
  Table table({"A", "B"});
  table.Add({"épée", "\033[2J"});
  EXPECT_EQ(table.ToString(1), " A     B\n épée  ?[2J\n");
}

TEST(Table, WritesNumbersForPeople) {
  EXPECT_EQ(Fixed(-0.0001, 2), "0.00");
  EXPECT_EQ(Fixed(-0.01, 2), "-0.01");
  EXPECT_EQ(Counted(1, "bone") + Counted(0, "bone"), "1 bone0 bones");
  EXPECT_EQ(ByteSize(1'500'000), "1.5 MB");
  EXPECT_EQ(Wrap("aa bb cc", 7, 2), "aa bb\n  cc");
}

TEST(InspectionText, ShowsASharedNodeOnce) {
  const auto inspection = text::Parse<v1::Inspection>(R"(
output: mix
nodes:
  - {id: walk, kind: clip, weight: 1, children: {clip: go, details: {name: time, value: 0.5}}}
  - id: mix
    kind: blend
    weight: 1
    children:
      - {label: a, node: walk, weight: 0.75}
      - {label: b, node: walk, weight: 0.25, details: {name: "off", value: by rule}}
)");
  EXPECT_THAT(InspectionText(inspection.value()), HasSubstr(R"(
NODE                   SHARE  WEIGHT
mix (blend)                   1.00
├ a: walk (clip go)    0.75   1.00    time: 0.5
└ b: walk (see above)  0.25           off: by rule
)"));
}

v1::GraphOutline AwkwardOutline() {
  return text::Parse<v1::GraphOutline>(R"(
output: end
nodes:
  - id: end
    kind: state_machine
    children: {label: idle, node: 'a"\'}
    transitions: {from: "*", to: idle, when: "x<1||y"}
  - {id: 'a"\', kind: clip, machine: end, state: idle}
)")
      .value();
}

TEST(GraphDrawing, MermaidEscapesNamesAndNestsStates) {
  EXPECT_EQ(DrawMermaid(AwkwardOutline()), R"(flowchart LR
  n0["end<br>state_machine"]
  n0any(["any state"]):::dashed
  pose(["output"])
  subgraph n0s0box [" "]
    n0s0(["idle"])
    n1["a#quot;\<br>clip"]
  end
  n1 --> n0s0
  n0s0 --> n0
  n0any -.->|"x#lt;1#124;#124;y"| n0s0
  n0 --> pose
  classDef dashed stroke-dasharray: 4 4
)");
}

TEST(GraphDrawing, DotEscapesNames) {
  EXPECT_THAT(DrawDot(AwkwardOutline()), HasSubstr(R"(    n1 [label="a\"\\\nclip"];)"));
}

TEST(Sketch, LeavesOutWhatIsOutOfView) {
  std::vector<Sketch> sketches{Sketch(0, 0.4, "a")};
  sketches[0].Line({0, 0, 0}, {0, 0.25, 0});
  sketches[0].Line({0, 1e30, -1e30}, {0, 1e30, 1e30});
  sketches[0].Stamp({0, 0, -5}, "X");
  EXPECT_EQ(Sketch::SideBySide(sketches, 0), "   |\n___|__\na\n");
}

}  // namespace
}  // namespace posewire
