// A server's session and a player's replica of it, in one C program.
//
// usage: replica_example hero.pwb
#include <math.h>
#include <posewire/runtime.h>
#include <stdio.h>
#include <stdlib.h>

static pw_error error;

static void check(pw_status status) {
  if (status == PW_OK) return;
  fprintf(stderr, "%s: %s\n", error.reason, error.message);
  exit(1);
}

static pw_graph* load_graph(const char* path) {
  static unsigned char bundle[4 << 20];
  FILE* file = fopen(path, "rb");
  if (file == NULL) {
    perror(path);
    exit(1);
  }
  const size_t size = fread(bundle, 1, sizeof bundle, file);
  fclose(file);
  pw_graph* graph = NULL;
  check(pw_graph_load(bundle, size, &graph, &error));
  return graph;
}

// Fires at head height, between two ticks.
static void shoot(const char* who, pw_history* history) {
  const float origin[3] = {0, 1.6f, 10};
  const float direction[3] = {0, 0, -1};
  pw_hit hit;
  size_t hits = 0;
  check(pw_query_cast(history, 54.5, origin, direction, 0, INFINITY, NULL, &hit, 1, &hits, &error));
  if (hits > 0) printf("%s: hit the %s at %.9f m\n", who, hit.hitbox.name, hit.distance);
}

int main(int count, char** arguments) {
  if (count != 2) {
    fprintf(stderr, "usage: replica_example hero.pwb\n");
    return 2;
  }
  pw_graph* graph = load_graph(arguments[1]);
  int32_t speed = 0;
  check(pw_graph_find(graph, PW_PARAMETER, "speed", &speed, &error));

  pw_session* server = NULL;
  pw_replica* client = NULL;
  check(pw_session_create(graph, 1, false, &server, &error));
  check(pw_replica_create(1, &client, &error));
  check(pw_replica_add_graph(client, graph, &error));

  const uint64_t hero = 1;
  check(pw_spawn(server, hero, NULL, PW_APPLY_ROOT_MOTION, /*scale=*/1, /*seed=*/0, &error));
  pw_packet_request request = {.characters = &hero, .character_count = 1, .every_tick = true};
  for (int tick = 1; tick <= 60; ++tick) {
    check(pw_set_number(server, hero, speed, tick / 40.0, &error));
    check(pw_session_step(server, 1.0 / 60, NULL, &error));
    if (tick % 3 != 0) continue;  // 20 packets a second still bring every tick.

    uint8_t packet[1200];
    size_t size = 0;
    request.tick = tick;
    check(pw_session_pose_packet(server, &request, packet, sizeof packet, &size, &error));

    // A game sends the packet over its own network, and the baseline back.
    pw_packet_result applied;
    check(pw_replica_apply(client, packet, size, &applied, &error));
    request.has_baseline = applied.has_baseline;
    request.baseline_tick = applied.baseline_tick;
  }
  shoot("server", pw_session_history(server));
  shoot("client", pw_replica_history(client));

  pw_replica_destroy(client);
  pw_session_destroy(server);
  pw_graph_destroy(graph);
  return 0;
}
