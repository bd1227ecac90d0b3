version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
  # The unary and the streaming step share their messages on purpose.
  ignore_only:
    RPC_REQUEST_RESPONSE_UNIQUE:
      - proto/posewire/v1/service.proto
    RPC_REQUEST_STANDARD_NAME:
      - proto/posewire/v1/service.proto
    RPC_RESPONSE_STANDARD_NAME:
      - proto/posewire/v1/service.proto
breaking:
  # The strictest set: it also keeps generated code compiling, and JSON names as they are.
  use:
    - FILE
