#include "bench/jolt.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <vector>

using namespace JPH;

namespace {

constexpr float tick_seconds = 1.0F / 60;

void start_library() {
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    }
}

} // namespace

struct jolt {
    bool z_is_up = false;
    float scale = 1;
    RefConst<Shape> mesh;
    BroadPhaseLayerInterfaceTable layers{1, 1};
    ObjectVsBroadPhaseLayerFilter broad_filter;
    ObjectLayerPairFilter pair_filter;
    PhysicsSystem system;
    TempAllocatorImpl memory{1 << 24};
    std::vector<Ref<CharacterVirtual>> characters;

    Vec3 in(const float *point) const {
        return scale *
               (z_is_up ? Vec3(point[1], point[2], point[0]) : Vec3(point[0], point[1], point[2]));
    }

    void out(float *point, Vec3 value) const {
        for (uint axis = 0; axis < 3; axis++) {
            point[axis] = value[z_is_up ? (axis + 2) % 3 : axis] / scale;
        }
    }

    /* `inset` is in metres. */
    RefConst<Shape> make(jolt_shape shape, float inset) const {
        float half_height = scale * shape.height / 2;
        float radius = scale * shape.radius;
        if (shape.radius == 0) {
            float half = scale * shape.half_width;
            return new BoxShape(Vec3(half, half_height, half), 0);
        }
        if (shape.height <= 2 * shape.radius) {
            return new SphereShape(radius - inset);
        }
        return new CapsuleShape(half_height - radius, radius - inset);
    }
};

jolt *jolt_create(const float *triangles, size_t count, bool z_is_up, float metres_per_unit) {
    start_library();
    auto *peer = new jolt;
    peer->z_is_up = z_is_up;
    peer->scale = metres_per_unit;
    TriangleList list;
    for (const float *corners = triangles; corners < triangles + 9 * count; corners += 9) {
        list.emplace_back(peer->in(corners), peer->in(corners + 3), peer->in(corners + 6));
    }
    peer->mesh = MeshShapeSettings(list).Create().Get();
    peer->layers.MapObjectToBroadPhaseLayer(0, BroadPhaseLayer(0));
    peer->system.Init(1, 0, 1, 1, peer->layers, peer->broad_filter, peer->pair_filter);
    peer->system.GetBodyInterface().CreateAndAddBody(
        BodyCreationSettings(peer->mesh, RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, 0),
        EActivation::DontActivate);
    peer->system.OptimizeBroadPhase();
    return peer;
}

void jolt_free(jolt *peer) {
    delete peer;
}

/* Straight at the mesh, which spares it the broad phase and the body's lock. */
void jolt_sweep(jolt *peer, jolt_shape shape, bool shrunken, const float *origins,
                const float *targets, size_t count, float *fractions) {
    RefConst<Shape> made = peer->make(shape, 0);
    ShapeCastSettings settings;
    settings.mBackFaceModeTriangles = EBackFaceMode::CollideWithBackFaces;
    settings.mUseShrunkenShapeAndConvexRadius = shrunken;
    for (size_t i = 0; i < count; i++) {
        Vec3 from = peer->in(&origins[3 * i]);
        ShapeCast cast(made, Vec3::sOne(), Mat44::sTranslation(from),
                       peer->in(&targets[3 * i]) - from);
        ClosestHitCollisionCollector<CastShapeCollector> nearest;
        CollisionDispatch::sCastShapeVsShapeLocalSpace(cast, settings, peer->mesh, Vec3::sOne(), {},
                                                       Mat44::sIdentity(), {}, {}, nearest);
        fractions[i] = nearest.HadHit() ? nearest.mHit.mFraction : 1;
    }
}

void jolt_place(jolt *peer, jolt_shape shape, float max_slope_degrees, const float *feet,
                size_t count) {
    /* With its padding, the capsule is as large as ours. Jolt lifts it by the padding itself. */
    CharacterVirtualSettings settings;
    float padding = settings.mCharacterPadding;
    settings.mShape = peer->make(shape, padding);
    settings.mShapeOffset = Vec3(0, peer->scale * shape.height / 2 - padding, 0);
    settings.mMaxSlopeAngle = DegreesToRadians(max_slope_degrees);
    settings.mSupportingVolume = Plane(Vec3::sAxisY(), -peer->scale * shape.radius);
    while (peer->characters.size() < count) {
        peer->characters.emplace_back(
            new CharacterVirtual(&settings, RVec3::sZero(), Quat::sIdentity(), &peer->system));
    }
    for (size_t i = 0; i < count; i++) {
        peer->characters[i]->SetPosition(peer->in(&feet[3 * i]));
        peer->characters[i]->RefreshContacts({}, {}, {}, {}, peer->memory);
    }
}

void jolt_move(jolt *peer, float step, const float *displacements, float *feet, bool *grounded) {
    CharacterVirtual::ExtendedUpdateSettings settings;
    settings.mWalkStairsStepUp = Vec3(0, peer->scale * step, 0);
    settings.mStickToFloorStepDown = -settings.mWalkStairsStepUp;
    for (size_t i = 0; i < peer->characters.size(); i++) {
        CharacterVirtual &character = *peer->characters[i];
        character.SetLinearVelocity(peer->in(&displacements[3 * i]) / tick_seconds);
        character.ExtendedUpdate(tick_seconds, peer->system.GetGravity(), settings, {}, {}, {}, {},
                                 peer->memory);
        peer->out(&feet[3 * i], character.GetPosition());
        grounded[i] = character.GetGroundState() == CharacterBase::EGroundState::OnGround;
    }
}
