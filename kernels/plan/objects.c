#define GEO_DOUBLE 1
#include "kernels/plan/objects.h"

#include "kernels/matter/object_pose.h"
#include "kernels/plan/backdrop.h"
#include "kernels/plan/colour.h"
#include "kernels/plan/pose.h"
#include "kernels/plan/sampling.h"
#include "kernels/spacetime/general.h"

/* In pixels. A smaller object would twinkle, so it is drawn this large and as much fainter. */
#define LEAST_RADIUS 0.5
/* So far from an edge, in pixels, a pixel gets 16 rays rather than 64. */
#define SOME_RAYS 2.0f
/* Of a step, for a pixel that is 1 M wide at the hole; and the most. */
#define ERROR_FOR_A_PIXEL 1e-3
#define LOOSEST_TOLERANCE 1e-5
/* Where cards take Bardeen's screen to be. */
#define SCREEN_DISTANCE 1e9
/* Schwarzschild's 3, with room for spin and for Johannsen's deviations. */
#define BENDING 5.0f
/* Most of a disk's light comes from within this many of its inner radii. */
#define SHINING_RADII 2.5
/* The share of the disk's colour in the light of a planet. The eye takes much of it for white. */
#define DISK_TINT 0.45

static gboolean in_wormhole(const GeoScene *scene) {
  return geo_metric_has(scene->camera->metric, GEO_TRAIT_TWO_SIDED);
}

static GeoObjectView path_at(const GeoObject *object, double epoch) {
  const GeoObjectPath *path = &object->path;
  return (GeoObjectView){
      .distance = (float)fabs(object->distance),
      .speed = (float)object->speed,
      .beyond = object->distance < 0,
      .phase = (float)remainder(path->phase + path->rate * epoch, 2 * M_PI),
      .rate = (float)path->rate,
      .wobble = (float)path->wobble,
      .node = (float)remainder(path->node + path->precession * epoch, 2 * M_PI),
      .precession = (float)path->precession,
      .sway = (float)path->sway,
      .cos_tilt = (float)path->cos_tilt,
      .sin_tilt = (float)path->sin_tilt,
      .contraction = (float)(object->gamma - 1),
      .kind = (int)object->kind,
  };
}

static Vec3 vector_of(const double v[3]) {
  return vec3(v[0], v[1], v[2]);
}

/* From the camera to an object's centre, on the camera's axes, as if space were flat. */
static Vec3 seen_from(const GeoScene *scene, const GeoLocalPose *pose, const GeoObject *object) {
  const GeoObjectView now = path_at(object, scene->camera->instants[GEO_CAMERA_MIDDLE].time);
  const Vec3 centre = vec3_scale(object_pose(&now, 0).outward, now.distance);
  double flat[3][3];
  geo_flat_axes(pose->theta, pose->phi, flat);
  const double ahead = geo_projection_is_screen(scene->camera->projection) ? 0 : fabs(pose->radius);
  const Vec3 local = vec3(dot(centre, vector_of(flat[0])) + ahead, dot(centre, vector_of(flat[1])),
                          dot(centre, vector_of(flat[2])));
  return vec3(dot(local, vector_of(pose->axes[0])), dot(local, vector_of(pose->axes[1])),
              dot(local, vector_of(pose->axes[2])));
}

static double length_of(Vec3 v) {
  return sqrt(dot(v, v));
}

/* The camera while its shutter is open. */
typedef struct {
  GeoLocalPose opening, middle, closing;
  double pixel_size;
} Exposure;

static Exposure exposure_of(const GeoScene *scene, int width) {
  const double open = scene->look->shutter / 360;
  return (Exposure){geo_local_pose_at(scene->camera, -open / 2), geo_local_pose_at(scene->camera, 0),
                    geo_local_pose_at(scene->camera, open / 2), geo_pixel_size(scene->camera, width)};
}

static double pixel_width_at(const GeoScene *scene, const Exposure *exposure, const GeoObject *object) {
  if (geo_projection_is_screen(scene->camera->projection))
    return exposure->pixel_size;
  return exposure->pixel_size * fmax(length_of(seen_from(scene, &exposure->middle, object)), object->radius);
}

/* In M. Coming nearer moves only the outline. */
static double travel_of(const GeoScene *scene, const Exposure *exposure, const GeoObject *object) {
  const Vec3 from = seen_from(scene, &exposure->opening, object),
             to = seen_from(scene, &exposure->closing, object);
  return object->speed * fabs(exposure->closing.time - exposure->opening.time) +
         length_of(vec3_sub(to, from));
}

double geo_objects_travel(const GeoScene *scene, int width) {
  if (scene->object_count == 0 || scene->look->shutter == 0)
    return 0;
  const Exposure exposure = exposure_of(scene, width);
  double most = 0;
  for (const GeoObject *object = scene->objects; object < scene->objects + scene->object_count; object++)
    most = fmax(most, travel_of(scene, &exposure, object) / pixel_width_at(scene, &exposure, object));
  return most;
}

/* `floor` is the distance of the horizon, or of a wormhole's mouth. */
static void plan_shape(const GeoObject *object, double least_radius, double floor, GeoObjectView *view) {
  const GeoPictureView *picture = object->picture ? &object->picture->view : NULL;
  const double aspect = object->kind == GEO_OBJECT_CARD && picture ? picture->height / picture->width : 1;
  const double corner = object->kind == GEO_OBJECT_CARD ? hypot(1, aspect) : 1;
  const double radius = fmax(object->radius, fmin(least_radius, 0.2 * (view->distance - floor) / corner));
  view->half_width = (float)radius, view->half_height = (float)(radius * aspect);
  view->bound = (float)(radius * corner);
  view->opacity = (float)pow(object->radius / radius, 2);
  const double height = view->distance * view->sin_tilt;
  view->lowest = (float)(object->path.rate != 0 ? -fabs(height) : height * sin(object->path.phase));
  view->highest = object->path.rate != 0 ? -view->lowest : view->lowest;
  if (picture)
    view->picture = *picture;
}

static void plan_light(const GeoScene *scene, const GeoFrame *frame, const GeoObject *object,
                       GeoObjectView *view) {
  const GeoDisk *disk = &frame->disk;
  double tint[3] = {1, 1, 1};
  if (object->temperature > 0) {
    view->log2_temperature = (float)log2(object->temperature);
    tint[0] = tint[1] = tint[2] = 1 / geo_blackbody_luminance(view->log2_temperature);
  } else if (object->kind == GEO_OBJECT_SPHERE && geo_disk_has(scene->look->disk, GEO_MATTER_ORBITS)) {
    const double shining = fmin(SHINING_RADII * disk->inner, disk->outer);
    view->twilight = (float)(shining / hypot(shining, view->distance));
    if (disk->surface == GEO_DISK_GAS && disk->ramp.count == 0) {
      geo_blackbody_colour(disk->log2_peak, tint);
      for (int i = 0; i < 3; i++)
        tint[i] = lerp(1, tint[i] / geo_blackbody_luminance(disk->log2_peak), DISK_TINT);
    }
  }
  /* At a radio frequency an object is only a shadow. */
  for (int i = 0; i < 3; i++)
    view->colour[i] =
        geo_disk_has(scene->look->disk, GEO_MATTER_RADIO) ? 0 : (float)(object->colour[i] * tint[i]);
}

static void plan_eye(const GeoScene *scene, const GeoLocalPose *pose, GeoObjects *objects) {
  const double distance =
      geo_projection_is_screen(scene->camera->projection) ? SCREEN_DISTANCE : pose->radius;
  double flat[3][3];
  geo_flat_axes(pose->theta, pose->phi, flat);
  for (int i = 0; i < 3; i++) {
    objects->eye[0][i] = (float)(-flat[0][i] * fmax(distance, 0));
    objects->eye[1][i] = (float)(-flat[0][i] * fmax(-distance, 0));
    objects->east[i] = (float)flat[1][i];
  }
}

/* An image needs its place only to a small share of a pixel. */
static double log2_tolerance(const GeoScene *scene, const GeoFrame *frame, double pixel_size) {
  const double usual = frame->optics_f64.log2_tolerance;
  const double distance = geo_projection_is_screen(scene->camera->projection)
                              ? 1
                              : scene->camera->instants[GEO_CAMERA_MIDDLE].position[0];
  return scene->look->tolerance > 0
             ? usual
             : fmax(usual, log2(fmin(ERROR_FOR_A_PIXEL * pixel_size * distance, LOOSEST_TOLERANCE)));
}

/* Widens the shell of all the objects to hold this one's, which ends outside `least`. */
static void plan_shell(GeoObjects *objects, double reach, double floor, double least, GeoObjectView *view) {
  const double margin = view->sweep + 1e-3 * view->distance, inner = view->distance - view->bound;
  view->nearest = (float)(inner - margin), view->farthest = (float)(view->distance + view->bound + margin);
  view->inner_u =
      (float)(1 / (fmax(inner - fmin(margin + reach, (inner - floor) / 2), least) - objects->radius_offset));
  view->outer_u = (float)(1 / (view->farthest + reach - objects->radius_offset));
  objects->inner_u = fmaxf(objects->inner_u, view->inner_u);
  objects->outer_u = fminf(objects->outer_u, view->outer_u);
}

void geo_plan_objects(const GeoScene *scene, const GeoView *view, GeoFrame *frame, GeoObjectView *views) {
  const gboolean is_map = frame->pixels.layout == GEO_LAYOUT_RAY_MAP,
                 on_screen = geo_projection_is_screen(scene->camera->projection);
  const GeoSpacetime *spacetime = &view->disk.spacetime;
  const Exposure exposure = exposure_of(scene, frame->width);
  const double floor =
      in_wormhole(scene) ? geo_spacetime_throat(spacetime) / 2 : geo_spacetime_horizon(spacetime);
  /* A wormhole's epoch does not hold the camera's share of the delay. */
  const double epoch = view->epoch - (in_wormhole(scene) && !on_screen ? frame->optics_f64.camera_delay : 0);
  const double pixel_size =
      exposure.pixel_size * fmax(frame->optics_f64.row_scale / frame->optics_f64.pixel_scale, 1);
  GeoObjects *objects = &frame->objects;
  *objects = (GeoObjects){
      .count = scene->object_count,
      .timed = is_map,
      .paints_places = geo_pixels_are_guides(&frame->pixels),
      .horizon_u = in_wormhole(scene) ? 10 : (float)(1 / floor),
      .radius_offset = in_wormhole(scene) ? (float)(floor - 1) : 0,
      .bending = in_wormhole(scene) ? NEVER : BENDING,
      .log2_tolerance = (float)log2_tolerance(scene, frame, pixel_size),
      .beaming = (float)scene->look->beaming,
      .footprint = on_screen ? (float)pixel_size : 0,
      .footprint_growth = on_screen ? 0 : (float)pixel_size,
  };
  plan_eye(scene, &exposure.middle, objects);

  objects->outer_u = INFINITY, objects->outline_distance = SOME_RAYS + frame->sampling.ring_sweep;
  for (int i = 0; i < scene->object_count; i++) {
    const GeoObject *object = &scene->objects[i];
    const double pixel = pixel_width_at(scene, &exposure, object);
    const double travel = frame->sampling.blurred ? travel_of(scene, &exposure, object) : 0;
    views[i] = path_at(object, epoch);
    plan_shape(object, is_map ? 0 : LEAST_RADIUS * pixel, floor, &views[i]);
    if (!is_map)
      plan_light(scene, frame, object, &views[i]);
    views[i].sweep = (float)fmin(travel / 2, views[i].distance);
    views[i].blurs_inside = object->picture && geo_sampling_needs_instants(travel / pixel);
    if (geo_sampling_needs_instants(travel / pixel))
      objects->outline_distance = 0;
    objects->timed |= object->speed > 0;
    const double far_pixel = pixel_size * (on_screen ? 1 : fabs(exposure.middle.radius) + views[i].distance);
    plan_shell(objects, is_map ? 0 : GEO_PROBE_REACH * far_pixel, floor,
               in_wormhole(scene) ? floor : (1 + GEO_OBJECT_HORIZON_CLEARANCE) / 2 * floor, &views[i]);
  }
}
