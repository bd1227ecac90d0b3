// What a client with stock gRPC sees, including what the SDK would never send.
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <tuple>

#include "google/protobuf/unknown_field_set.h"
#include "posewire/v1/service.grpc.pb.h"
#include "tests/support_server/match.h"
#include "tests/support_server/server_process.h"
#include "wire/status.h"

namespace posewire::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string WireOutcome(const grpc::Status& status) {
  if (status.ok()) return "OK";
  const std::optional<absl::Status> own = FromGrpcStatus(status);
  return own ? Outcome(*own) : "no details: " + status.error_message();
}

// A length-delimited field of the protobuf wire format.
std::string WireField(int number, const std::string& value) {
  google::protobuf::UnknownFieldSet fields;
  fields.AddLengthDelimited(number, value);
  std::string bytes;
  std::ignore = fields.SerializeToString(&bytes);
  return bytes;
}

class WireTest : public testing::Test {
 protected:
  struct RawResult {
    grpc::Status status;
    std::string replies;
  };

  WireTest() {
    UploadWalker(client());
    Match::Create(client(), "match");
  }

  Client& client() { return *client_; }
  v1::PosewireService::Stub& stub() { return stub_; }
  uint64_t Tick() { return Match(client(), "match").Info().tick(); }

  // Any call, of any shape, with one message.
  RawResult CallRaw(const std::string& method, const std::string& bytes) {
    grpc::ClientContext context;
    grpc::CompletionQueue queue;
    const auto done = [&] {
      void* tag = nullptr;
      bool ok = false;
      return queue.Next(&tag, &ok) && ok;
    };
    const auto call = grpc::GenericStub(channel_).PrepareCall(&context, method, &queue);
    call->StartCall(this);
    done();
    const grpc::Slice request(bytes);
    call->WriteLast(grpc::ByteBuffer(&request, 1), {}, this);
    done();
    RawResult result;
    for (grpc::ByteBuffer reply; call->Read(&reply, this), done();) {
      grpc::Slice slice;
      if (reply.DumpToSingleSlice(&slice).ok()) result.replies.append(slice.begin(), slice.end());
    }
    call->Finish(&result.status, this);
    done();
    return result;
  }

 private:
  std::unique_ptr<ServerProcess> server_ = Must(ServerProcess::Start());
  std::unique_ptr<Client> client_ = NewRemoteClient(server_->address());
  std::shared_ptr<grpc::Channel> channel_ = [this] {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    return CreateCustomChannel(server_->address(), grpc::InsecureChannelCredentials(), arguments);
  }();
  v1::PosewireService::Stub stub_{channel_};
};

TEST_F(WireTest, PlainMessagesGiveTheSameIdsAsChunks) {
  const v1::GraphInfo uploaded = Must(client().GetGraph(Yaml("{graph: walker}")));
  std::array<grpc::ClientContext, 2> contexts;
  v1::CreateRigRequest rig;
  *rig.mutable_rig() = WalkerRig();
  v1::RigInfo rig_info;
  ASSERT_EQ(WireOutcome(stub().CreateRig(contexts.data(), rig, &rig_info)), "OK");
  v1::CreateGraphRequest graph;
  graph.set_rig(rig_info.id());
  *graph.mutable_graph() = WalkerGraph();
  v1::GraphInfo graph_info;
  ASSERT_EQ(WireOutcome(stub().CreateGraph(&contexts[1], graph, &graph_info)), "OK");
  EXPECT_EQ(graph_info.id(), uploaded.id());
}

TEST_F(WireTest, ABatchStreamOutlastsARefusedStepButNotAMalformedBatch) {
  grpc::ClientContext context;
  const auto stream = stub().StepBatch(&context);
  v1::StepBatchResponse batch;
  for (uint64_t tick = 1; tick <= 2; ++tick) {
    ASSERT_TRUE(stream->Write(Yaml("{steps: [{session: gone}, {session: match, dt: 0.1}]}")));
    ASSERT_TRUE(stream->Read(&batch));
    EXPECT_EQ(batch.replies(0).error().code(), "NOT_FOUND");
    EXPECT_EQ(batch.replies(1).tick(), tick);
  }
  stream->Write(Yaml("{steps: [{session: match}, {session: match}]}"));
  EXPECT_FALSE(stream->Read(&batch));
  EXPECT_THAT(WireOutcome(stream->Finish()), StartsWith("INVALID_ARGUMENT INVALID_FIELD steps"));
  EXPECT_EQ(Tick(), 2);
}

TEST(WireLimits, ABatchMakesNoMoreStepsOnceItsReplyIsTooLarge) {
  const auto server = Must(ServerProcess::Start({"--max-reply-bytes", "5000"}));
  const auto client = NewRemoteClient(server->address());
  UploadWalker(*client);
  v1::StepBatchRequest request;
  for (const char* name : {"a", "b", "c"}) {
    Match match = Match::Create(*client, name);
    match.Step(Walkers(1, 20));
    *request.add_steps() = match.With("queries: {packed_poses: {}}");
  }
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  v1::PosewireService::Stub stub(
      CreateCustomChannel(server->address(), grpc::InsecureChannelCredentials(), arguments));
  grpc::ClientContext context;
  const auto stream = stub.StepBatch(&context);
  v1::StepBatchResponse batch;
  ASSERT_TRUE(stream->Write(request) && stream->Read(&batch));
  EXPECT_TRUE(batch.replies(1).results(0).has_packed_poses());
  EXPECT_EQ(batch.replies(2).error().limit(), "max-reply-bytes");
  EXPECT_EQ(Match(*client, "c").Info().tick(), 1);

  // The SDK sends such a step by itself.
  Must(client->StepBatch(request, &batch));
  Must(client->StepBatch(request, &batch));
  EXPECT_EQ(batch.replies(2).tick(), 3);
}

TEST_F(WireTest, UnaryAndStreamedStepsShareOneSequence) {
  const v1::StepResponse streamed = Match(client(), "match").Step(Walkers(1, 1));
  grpc::ClientContext context;
  v1::StepResponse unary;
  const v1::StepRequest request = Yaml("{session: match, sequence: 2, dt: 0.2}");
  ASSERT_EQ(WireOutcome(stub().Step(&context, request, &unary)), "OK");
  EXPECT_EQ(unary.tick(), streamed.tick() + 1);
  EXPECT_EQ(unary.events_size(), 1);
}

TEST_F(WireTest, AFailureHasStandardDetailsAndItsReasonInATrailer) {
  grpc::ClientContext context;
  v1::StepResponse reply;
  const grpc::Status status = stub().Step(&context, Yaml("{session: match, dt: -1}"), &reply);
  EXPECT_EQ(status.error_code(), grpc::INVALID_ARGUMENT);
  const v1::Error error = ToError(FromGrpcStatus(status).value());
  EXPECT_EQ(error.field(), "dt");
  const auto reason = context.GetServerTrailingMetadata().find("posewire-reason");
  ASSERT_NE(reason, context.GetServerTrailingMetadata().end());
  EXPECT_EQ(std::string(reason->second.begin(), reason->second.end()), "INVALID_FIELD");
  // A google.rpc.Status: code 3, the same message, and an Any.
  EXPECT_EQ(status.error_details(),
            "\x08\x03" + WireField(2, status.error_message()) +
                WireField(3, WireField(1, "type.googleapis.com/posewire.v1.Error") +
                                 WireField(2, error.SerializeAsString())));
}

TEST_F(WireTest, PipelinedStepsAreAnsweredInOrderUpToARefusal) {
  grpc::ClientContext context;
  const auto stream = stub().StepStream(&context);
  for (const std::string dt : {"0.1", "0.1", "0.1", "-1", "0.1"}) {
    stream->Write(Yaml("{session: match, dt: " + dt + "}"));
  }
  std::vector<uint64_t> ticks;
  for (v1::StepResponse reply; stream->Read(&reply);) ticks.push_back(reply.tick());
  EXPECT_THAT(ticks, testing::ElementsAre(1, 2, 3));
  EXPECT_THAT(WireOutcome(stream->Finish()), StartsWith("INVALID_ARGUMENT"));
  EXPECT_EQ(Tick(), 3);
}

TEST_F(WireTest, EveryCallRefusesMalformedBytesAndUnknownFields) {
  const auto& service = *v1::ServerInfo::descriptor()->file()->service(0);
  for (int i = 0; i < service.method_count(); ++i) {
    const std::string path =
        "/" + std::string(service.full_name()) + "/" + std::string(service.method(i)->name());
    EXPECT_THAT(WireOutcome(CallRaw(path, "\xff\xff\xff").status),
                StartsWith("INVALID_ARGUMENT MALFORMED_MESSAGE"))
        << path;
    EXPECT_THAT(WireOutcome(CallRaw(path, WireField(999, "new")).status),
                HasSubstr("UNKNOWN_FIELD"))
        << path;
  }
}

TEST_F(WireTest, AnUploadMustBeOfTheSizeThatItAnnounced) {
  const std::string bytes = WalkerRig(80).SerializeAsString();
  const auto upload = [&](uint64_t announced, const std::string& data) {
    v1::UploadRigRequest request;
    request.mutable_chunk()->set_total_size(announced);
    request.mutable_chunk()->set_data(data);
    return WireOutcome(
        CallRaw("/posewire.v1.PosewireService/UploadRig", request.SerializeAsString()).status);
  };
  EXPECT_THAT(upload(bytes.size() + 1, bytes), HasSubstr("UPLOAD_CUT_OFF"));
  EXPECT_THAT(upload(bytes.size() - 1, bytes), HasSubstr("chunk.total_size"));
  EXPECT_THAT(upload(uint64_t{1} << 40, bytes), HasSubstr("UPLOAD_TOO_LARGE"));
  EXPECT_THAT(upload(bytes.size() - 1, bytes.substr(0, bytes.size() - 1)),
              HasSubstr("MALFORMED_MESSAGE"));
  EXPECT_EQ(Must(client().ListRigs({})).rigs_size(), 1);
}

TEST_F(WireTest, MessagesMayPassFourMebibytesBothWays) {
  v1::StepRequest request = Yaml("{session: match, queries: {packed_poses: {encoding: matrices}}}");
  const v1::Command set = Yaml("{set: {speed: 1}}");
  for (int id = 0; id < 200'000; ++id) {
    v1::Command& command = *request.add_commands();
    if (id >= 25'000) command = set;
    if (id < 25'000) command.mutable_spawn();
    command.set_character(id % 25'000);
  }
  v1::StepResponse reply;
  Must(client().Step(request, &reply));
  EXPECT_GT(request.ByteSizeLong(), 4 << 20);
  EXPECT_GT(reply.ByteSizeLong(), 4 << 20);
}

TEST_F(WireTest, HealthAndReflectionDescribeTheService) {
  EXPECT_EQ(Outcome(client().CheckHealth()), "OK");
  EXPECT_EQ(
      CallRaw("/grpc.health.v1.Health/Check", WireField(1, "posewire.v1.PosewireService")).replies,
      "\x08\x01");

  const std::string reflect = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
  constexpr int kFileContainingSymbol = 4;
  constexpr int kListServices = 7;
  EXPECT_THAT(
      CallRaw(reflect, WireField(kListServices, "")).replies,
      testing::AllOf(HasSubstr("posewire.v1.PosewireService"), HasSubstr("grpc.health.v1.Health")));
  EXPECT_THAT(CallRaw(reflect, WireField(kFileContainingSymbol, "grpc.health.v1.Health")).replies,
              HasSubstr("HealthCheckResponse"));
}

}  // namespace
}  // namespace posewire::test
