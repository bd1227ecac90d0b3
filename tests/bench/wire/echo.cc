#include "tests/bench/wire/echo.h"

#include <grpcpp/grpcpp.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <stdexcept>

#include "absl/synchronization/mutex.h"
#include "echo.grpc.pb.h"

namespace posewire::bench {
namespace {

void Answer(const EchoRequest& request, EchoResponse& reply) {
  if (request.busy_seconds() > 0) {
    const auto end =
        std::chrono::steady_clock::now() + std::chrono::duration<double>(request.busy_seconds());
    while (std::chrono::steady_clock::now() < end) {
    }
  }
  reply.mutable_data()->resize(request.reply_size(), 'x');
}

class BlockingEcho final : public EchoService::Service {
  grpc::Status Echo(grpc::ServerContext* /*context*/,
                    grpc::ServerReaderWriter<EchoResponse, EchoRequest>* stream) override {
    EchoResponse reply;
    for (EchoRequest request; stream->Read(&request);) {
      Answer(request, reply);
      if (!stream->Write(reply)) break;
    }
    return grpc::Status::OK;
  }
};

class EchoReactor final : public grpc::ServerBidiReactor<EchoRequest, EchoResponse> {
 public:
  EchoReactor() { StartRead(&request_); }

 private:
  void OnReadDone(bool ok) override {
    if (ok) Answer(request_, reply_);
    ok ? StartWrite(&reply_) : Finish(grpc::Status::OK);
  }
  void OnWriteDone(bool ok) override { ok ? StartRead(&request_) : Finish(grpc::Status::OK); }
  void OnDone() override { delete this; }

  EchoRequest request_;
  EchoResponse reply_;
};

class CallbackEcho final : public EchoService::CallbackService {
  grpc::ServerBidiReactor<EchoRequest, EchoResponse>* Echo(
      grpc::CallbackServerContext* /*context*/) override {
    return new EchoReactor;
  }
};

// Writes its port to `port_pipe`.
[[noreturn]] void Serve(EchoStyle style, int port_pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // As posewire-server does.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  BlockingEcho blocking;
  CallbackEcho callback;
  int port = 0;
  grpc::ServerBuilder builder;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  if (style == EchoStyle::kBlocking) {
    builder.RegisterService(&blocking);
  } else {
    builder.RegisterService(&callback);
  }
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (server != nullptr && write(port_pipe, &port, sizeof(port)) > 0) server->Wait();
  _exit(1);
}

}  // namespace

EchoServer::EchoServer(EchoStyle style) {
  std::array<int, 2> port_pipe{};
  if (pipe(port_pipe.data()) == 0) pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("cannot start a process for the echo");
  if (pid_ == 0) Serve(style, port_pipe[1]);
  close(port_pipe[1]);
  int port = 0;
  const bool serving = read(port_pipe[0], &port, sizeof(port)) > 0;
  close(port_pipe[0]);
  if (!serving) throw std::runtime_error("the echo did not start");
  address_ = "127.0.0.1:" + std::to_string(port);
}

EchoServer::~EchoServer() {
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

struct EchoStream::Parts {
  std::unique_ptr<EchoService::Stub> stub;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<EchoRequest, EchoResponse>> stream;
  EchoRequest request;
  EchoResponse reply;
};

EchoStream::EchoStream(const EchoServer& server, size_t request_size, size_t reply_size)
    : parts_(std::make_unique<Parts>()) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  parts_->stub = EchoService::NewStub(
      grpc::CreateCustomChannel(server.address(), grpc::InsecureChannelCredentials(), arguments));
  parts_->stream = parts_->stub->Echo(&parts_->context);
  parts_->request.mutable_data()->resize(request_size, 'x');
  parts_->request.set_reply_size(reply_size);
}

EchoStream::~EchoStream() {
  parts_->stream->WritesDone();
  parts_->stream->Finish();
}

void EchoStream::RoundTrip(double busy_seconds) {
  parts_->request.set_busy_seconds(busy_seconds);
  if (!parts_->stream->Write(parts_->request) || !parts_->stream->Read(&parts_->reply) ||
      parts_->reply.data().size() != parts_->request.reply_size()) {
    throw std::runtime_error("the echo failed");
  }
}

}  // namespace posewire::bench
