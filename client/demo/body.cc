// The shape of a swordsman in a helmet, a breastplate and a tunic over mail.
#include "client/demo/surface.h"
#include "core/runtime/math/portable.h"

namespace posewire::demo {
namespace {

using Tubes = std::vector<Tube>;
using enum Material;

Tube Ball(Material material, Bone bone, const Vec3& centre, const Vec3& radii) {
  constexpr int kRings = 9;
  Tube ball{.material = material, .bone = bone, .frame = {centre}, .sides = 16};
  for (int i = 0; i < kRings; ++i) {
    const double angle = kPi * (i + 0.5) / kRings;
    ball.rings.push_back({-radii.y * Cos(angle), radii.x * Sin(angle), radii.z * Sin(angle)});
  }
  return ball;
}

// clang-format off

void AddTorso(Tubes& tubes) {
  tubes.push_back({.material = kTunic, .bone = kHips, .rings = {
      {0.02, 0.16, 0.114, -0.003},
      {0.06, 0.15, 0.105, 0, kSpine, 0.3},
      {0.13, 0.14, 0.10, 0, kSpine, 0.9},
      {0.20, 0.145, 0.10, 0, kSpine, 1}}, .squareness = 0.15});
  tubes.push_back({.material = kTunic, .bone = kHips, .rings = {
      {-0.21, 0.205, 0.132, 0, kRoot, 0.92},
      {-0.13, 0.194, 0.13, -0.003, kRoot, 0.8},
      {-0.05, 0.18, 0.126, -0.005, kRoot, 0.35},
      {0.03, 0.163, 0.116, -0.003}}, .squareness = 0.3, .skirt = true});
  tubes.push_back({.material = kGold, .bone = kHips, .rings = {
      {-0.228, 0.208, 0.134, 0, kRoot, 0.92},
      {-0.208, 0.207, 0.134, 0, kRoot, 0.92}}, .squareness = 0.3, .skirt = true});
  tubes.push_back({.material = kLeather, .bone = kHips, .rings = {
      {0.02, 0.172, 0.125, -0.002},
      {0.075, 0.158, 0.114, 0, kSpine, 0.4}}, .squareness = 0.3});
  tubes.push_back({.material = kGold, .bone = kHips, .rings = {
      {0.022, 0.03, 0.01, 0.118},
      {0.078, 0.03, 0.01, 0.112, kSpine, 0.4}}, .sides = 8, .squareness = 1});
  tubes.push_back({.material = kSteel, .bone = kChest, .rings = {
      {-0.135, 0.15, 0.11, 0.002, kSpine, 1},
      {-0.07, 0.157, 0.118, 0.006, kSpine, 0.8},
      {0.00, 0.174, 0.131, 0.012, kSpine, 0.35},
      {0.08, 0.188, 0.138, 0.014},
      {0.15, 0.192, 0.126, 0.006},
      {0.205, 0.172, 0.098, -0.004},
      {0.245, 0.09, 0.07, -0.01}}, .squareness = 0.15});
  tubes.push_back(Ball(kGold, kChest, {0, 0.095, 0.145}, {0.035, 0.045, 0.014}));
  tubes.push_back({.material = kPlume, .bone = kChest, .rings = {
      {0.215, 0.085, 0.085, 0.005},
      {0.24, 0.10, 0.092, -0.002},
      {0.265, 0.088, 0.082, -0.008},
      {0.28, 0.06, 0.06, -0.01}}});
}

void AddHead(Tubes& tubes) {
  tubes.push_back({.material = kMail, .bone = kNeck, .rings = {
      {-0.02, 0.06, 0.06, 0, kChest, 0.5},
      {0.04, 0.054, 0.056},
      {0.10, 0.058, 0.06, 0.005, kHead, 0.7}}});
  tubes.push_back({.material = kSteel, .bone = kHead, .rings = {
      {-0.025, 0.066, 0.08, 0.024},
      {0.01, 0.084, 0.104, 0.022},
      {0.06, 0.092, 0.116, 0.02},
      {0.11, 0.094, 0.11, 0.01},
      {0.15, 0.088, 0.101, 0.005},
      {0.185, 0.068, 0.08, 0.002},
      {0.21, 0.04, 0.048},
      {0.22, 0.008, 0.01}}});
  // The eye slit shows where a dark band, set forward, breaks through the helmet.
  tubes.push_back({.material = kShadow, .bone = kHead, .rings = {
      {0.082, 0.089, 0.094, 0.043},
      {0.106, 0.089, 0.092, 0.036}}});
  tubes.push_back({.material = kGold, .bone = kHead, .rings = {
      {0.112, 0.098, 0.115, 0.011},
      {0.13, 0.096, 0.111, 0.009}}});
  tubes.push_back({.material = kGold, .bone = kHead, .rings = {
      {0.0, 0.005, 0.006, 0.12},
      {0.06, 0.009, 0.008, 0.137},
      {0.12, 0.01, 0.008, 0.124}}, .sides = 8});
  tubes.push_back({.material = kPlume, .bone = kPlume1, .rings = {
      {-0.01, 0.01, 0.012}, {0.04, 0.02, 0.026}, {0.10, 0.026, 0.034}}, .sides = 12});
  tubes.push_back(Ball(kPlume, kPlume2, {}, {0.026, 0.034, 0.034}));
  tubes.push_back({.material = kPlume, .bone = kPlume2, .rings = {
      {0, 0.026, 0.034}, {0.05, 0.029, 0.037}, {0.10, 0.026, 0.032}}, .sides = 12});
  tubes.push_back(Ball(kPlume, kPlume3, {}, {0.026, 0.032, 0.032}));
  tubes.push_back({.material = kPlume, .bone = kPlume3, .rings = {
      {0, 0.026, 0.032}, {0.06, 0.019, 0.023}, {0.14, 0.002, 0.002}}, .sides = 12});
}

void AddArm(const Side& side, Tubes& tubes) {
  tubes.push_back(Ball(kSteel, side.upper_arm, {0.005 * side.sign, -0.012, 0}, {0.076, 0.085, 0.082}));
  tubes.push_back({.material = kTunic, .bone = side.upper_arm, .rings = {
      {-0.16, 0.061, 0.065}, {-0.04, 0.064, 0.068}}});
  tubes.push_back({.material = kMail, .bone = side.upper_arm, .rings = {
      {-0.37, 0.043, 0.044, 0, side.forearm, 1},
      {-0.32, 0.044, 0.045, 0, side.forearm, 0.85},
      {-0.29, 0.044, 0.045, 0, side.forearm, 0.5},
      {-0.25, 0.046, 0.049, 0, side.forearm, 0.1},
      {-0.15, 0.054, 0.058}}});
  tubes.push_back(Ball(kSteel, side.forearm, {0, 0, -0.014}, {0.046, 0.046, 0.042}));
  tubes.push_back({.material = kSteel, .bone = side.forearm, .rings = {
      {-0.24, 0.034, 0.037}, {-0.17, 0.041, 0.044}, {-0.10, 0.049, 0.051}, {-0.065, 0.052, 0.054}}});
  tubes.push_back({.material = kLeather, .bone = side.hand, .rings = {
      {-0.112, 0.018, 0.03},
      {-0.098, 0.032, 0.044},
      {-0.06, 0.036, 0.048},
      {-0.02, 0.029, 0.038},
      {0.005, 0.027, 0.031, 0, side.forearm, 0.5},
      {0.03, 0.029, 0.032, 0, side.forearm, 1}}, .squareness = 0.35});
  tubes.push_back(Ball(kLeather, side.hand, {-0.022 * side.sign, -0.055, 0.038}, {0.017, 0.034, 0.017}));
}

void AddLeg(const Side& side, Tubes& tubes) {
  tubes.push_back({.material = kMail, .bone = side.thigh, .rings = {
      {-0.55, 0.056, 0.06, -0.006, side.shin, 1},
      {-0.47, 0.055, 0.058, 0, side.shin, 0.85},
      {-0.43, 0.057, 0.06, 0, side.shin, 0.5},
      {-0.38, 0.061, 0.065, 0.002, side.shin, 0.1},
      {-0.29, 0.074, 0.08, 0.005},
      {-0.18, 0.083, 0.089, 0.005},
      {-0.08, 0.068, 0.072},
      {0.0, 0.045, 0.05}}});
  tubes.push_back(Ball(kSteel, side.shin, {0, 0, 0.028}, {0.052, 0.062, 0.046}));
  tubes.push_back({.material = kLeather, .bone = side.shin, .rings = {
      {-0.45, 0.043, 0.052, 0, side.foot, 1},
      {-0.41, 0.042, 0.049, 0, side.foot, 0.5},
      {-0.34, 0.042, 0.046},
      {-0.24, 0.054, 0.059, -0.007},
      {-0.15, 0.062, 0.068, -0.01},
      {-0.14, 0.069, 0.075, -0.009},
      {-0.09, 0.07, 0.075, -0.006}}});
  // Laid along the foot, heel first: `forward` now points down, and every ring touches the ground.
  tubes.push_back({.material = kLeather, .bone = side.foot, .rings = {
      {-0.068, 0.026, 0.028, 0.048},
      {-0.045, 0.041, 0.046, 0.034},
      {0.02, 0.045, 0.052, 0.028},
      {0.08, 0.049, 0.036, 0.044},
      {0.13, 0.051, 0.027, 0.053, side.toe, 0.6},
      {0.175, 0.043, 0.022, 0.058, side.toe, 1},
      {0.205, 0.022, 0.014, 0.064, side.toe, 1}}, .frame = {.rotation = Pitch(90)}, .squareness = 0.4});
}

Tubes SwordTubes() {
  return {
      {.material = kSteel, .bone = kSword, .rings = {
          {0.08, 0.006, 0.029}, {0.72, 0.005, 0.022}, {0.85, 0, 0}}, .sides = 4},
      {.material = kGold, .bone = kSword, .rings = {
          {0.062, 0.012, 0.075}, {0.074, 0.016, 0.11}, {0.088, 0.009, 0.115}}, .sides = 8},
      {.material = kLeather, .bone = kSword, .rings = {
          {-0.085, 0.013, 0.015}, {0.065, 0.014, 0.017}}, .sides = 8},
      Ball(kGold, kSword, {0, -0.1, 0}, {0.017, 0.025, 0.025}),
  };
}

// clang-format on

}  // namespace

Surfaces Body() {
  Tubes tubes;
  AddTorso(tubes);
  AddHead(tubes);
  for (const Side& side : {kLeft, kRight}) {
    AddArm(side, tubes);
    AddLeg(side, tubes);
  }
  return Loft(tubes);
}

Surfaces Sword() { return Loft(SwordTubes()); }

}  // namespace posewire::demo
