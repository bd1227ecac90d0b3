// A saved state comes from outside, so any change to it is refused or gives a session that runs.
#include <bit>
#include <limits>

#include "tests/support/random_match.h"

namespace posewire::test {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

int64_t AwkwardInteger(Random& random) {
  constexpr int64_t kMost = std::numeric_limits<int64_t>::max();
  const auto small = static_cast<int64_t>(random.Int(-1, 70));
  const auto any = static_cast<int64_t>(random.Bits());
  return random.Pick<int64_t>({0, 1, 2, small, small, any, any >> 30, kMost, -kMost - 1,
                               std::bit_cast<int64_t>(1e300), 0x7FFFFFFF});
}

double AwkwardNumber(Random& random) {
  return random.Pick<double>({0, -1, 0.5, 7, 1e9, 3e38, -3e38, 1e-40, NAN, INFINITY});
}

// Sets a field, or a random item of a repeated one.
template <typename Value>
void Overwrite(Random& random, Message& message, const FieldDescriptor& field, const Value& value,
               void (Reflection::*set)(Message*, const FieldDescriptor*, Value) const,
               void (Reflection::*set_item)(Message*, const FieldDescriptor*, int, Value) const) {
  const Reflection& reflection = *message.GetReflection();
  if (field.is_repeated()) {
    const int index = random.Int(0, reflection.FieldSize(message, &field) - 1);
    (reflection.*set_item)(&message, &field, index, value);
  } else {
    (reflection.*set)(&message, &field, value);
  }
}

void DamageScalar(Random& random, Message& message, const FieldDescriptor& field) {
  using R = Reflection;
  const int64_t integer = AwkwardInteger(random);
  const double number = AwkwardNumber(random);
  const auto write = [&](const auto& value, auto set, auto set_item) {
    Overwrite(random, message, field, value, set, set_item);
  };
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT64:
      write(integer, &R::SetInt64, &R::SetRepeatedInt64);
      break;
    case FieldDescriptor::CPPTYPE_UINT64:
      write(static_cast<uint64_t>(integer), &R::SetUInt64, &R::SetRepeatedUInt64);
      break;
    case FieldDescriptor::CPPTYPE_UINT32:
      write(static_cast<uint32_t>(integer), &R::SetUInt32, &R::SetRepeatedUInt32);
      break;
    case FieldDescriptor::CPPTYPE_ENUM:
      write(random.Int(0, 12), &R::SetEnumValue, &R::SetRepeatedEnumValue);
      break;
    case FieldDescriptor::CPPTYPE_DOUBLE:
      write(number, &R::SetDouble, &R::SetRepeatedDouble);
      break;
    case FieldDescriptor::CPPTYPE_FLOAT:
      write(static_cast<float>(number), &R::SetFloat, &R::SetRepeatedFloat);
      break;
    case FieldDescriptor::CPPTYPE_BOOL:
      write(random.Chance(0.5), &R::SetBool, &R::SetRepeatedBool);
      break;
    case FieldDescriptor::CPPTYPE_STRING:
      write(std::string(random.Pick({"", "m0", "n1", "other"})),
            static_cast<void (R::*)(Message*, const FieldDescriptor*, std::string) const>(
                &R::SetString),
            &R::SetRepeatedString);
      break;
    default:
      message.GetReflection()->ClearField(&message, &field);
  }
}

// Changes one thing somewhere inside the message, and returns its path.
std::string Damage(Random& random, Message& message) {
  const Reflection& reflection = *message.GetReflection();
  const auto& type = *message.GetDescriptor();
  const FieldDescriptor& field = *type.field(random.Int(0, type.field_count() - 1));
  const int size = field.is_repeated() ? reflection.FieldSize(message, &field) : 1;
  // A message may hold nothing but empty lists.
  if (size == 0) return random.Chance(0.02) ? "nothing" : Damage(random, message);
  if (field.is_repeated() && random.Chance(0.1)) {
    reflection.SwapElements(&message, &field, random.Int(0, size - 1), size - 1);
    if (random.Chance(0.5)) reflection.RemoveLast(&message, &field);
    return std::string(field.name()) + "[]";
  }
  if (field.message_type() == nullptr || random.Chance(0.02)) {
    DamageScalar(random, message, field);
    return std::string(field.name());
  }
  Message* inner = field.is_repeated() ? reflection.MutableRepeatedMessage(&message, &field,
                                                                           random.Int(0, size - 1))
                                       : reflection.MutableMessage(&message, &field);
  return std::string(field.name()) + "." + Damage(random, *inner);
}

// Most of a state is in its characters and recipes, which an even choice of fields rarely reaches.
Message& PartToDamage(Random& random, storage::v1::SessionState& state) {
  storage::v1::Frame& frame = *state.mutable_frames()->rbegin();
  if (frame.characters().empty() || random.Chance(0.2)) return state;
  const int index = random.Int(0, frame.characters_size() - 1);
  if (random.Chance(0.5)) return *frame.mutable_characters(index);
  return *frame.mutable_appearances();
}

// Changes one of the numbers that hold the nodes' state.
std::string DamageNodeState(Random& random, storage::v1::SessionState& state) {
  for (storage::v1::Character& character :
       *state.mutable_frames()->rbegin()->mutable_characters()) {
    if (!random.Chance(0.5)) continue;
    const int index = random.Int(0, character.values_size() - 1);
    const storage::v1::GraphNames::Field& name = state.graphs(character.graph()).fields(index);
    character.set_values(index, name.is_number() ? std::bit_cast<int64_t>(AwkwardNumber(random))
                                                 : AwkwardInteger(random));
    return name.ShortDebugString() + " = " + std::to_string(character.values(index));
  }
  return "nothing";
}

class DamagedState : public testing::TestWithParam<std::string> {};

TEST_P(DamagedState, IsRefusedOrRuns) {
  RandomMatch match(v1::Node::descriptor()->FindFieldByName(GetParam())->number(), GetParam());
  SCOPED_TRACE(match.Describe());
  Random& random = match.random();
  Stage stage = match.NewStage("0.1");
  int refused = 0;
  int accepted = 0;
  for (const v1::StepRequest& step : match.steps()) {
    const auto tick = static_cast<double>(Play(stage, step).tick());
    const storage::v1::SessionState saved = stage.session().Save();
    const std::vector<v1::Query> queries = match.RandomQueries(tick - random.Pick({0.0, 0.5}));
    for (int i = 0; i < 12; ++i) {
      storage::v1::SessionState state = saved;
      SCOPED_TRACE(i % 3 == 0 ? DamageNodeState(random, state)
                              : Damage(random, PartToDamage(random, state)));
      absl::StatusOr<Stage> restored = stage.Restore(state);
      if (!restored.ok()) {
        ++refused;
        continue;
      }
      ++accepted;
      Answers(*restored, queries);
      for (const uint64_t id : restored->session().character_ids()) restored->Inspect(id);
      // A step may be refused, as when the sequence numbers have run out.
      for (int more = 0; more < 2; ++more) {
        restored->Send(random.Pick(match.steps())).IgnoreError();
      }
      Answers(*restored, queries);
    }
  }
  EXPECT_GT(refused, 20);
  EXPECT_GT(accepted, 20);
}

INSTANTIATE_TEST_SUITE_P(EveryNodeKind, DamagedState, testing::ValuesIn(NodeKinds()),
                         [](const auto& kind) { return kind.param; });

}  // namespace
}  // namespace posewire::test
