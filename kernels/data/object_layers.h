/* The objects that a ray has met, ready to be laid between the layers of the thin disk. */
#pragma once

#include "kernels/data/work_items.h"

#define NO_OBJECT_LAYER 1000

/* All that lie between the same two crossings of the equator. */
typedef struct {
  vint order; /* of the next crossing, or NO_OBJECT_LAYER */
  Vec3 light; /* premultiplied */
  real alpha;
} ObjectLayer;

typedef struct {
  ObjectLayer layers[GEO_OBJECT_LAYERS]; /* from the front */
  real clearance;                        /* with the next, an ObjectSearch's */
  mask small;
} ObjectLayers;

GEO_FN void object_layers_start(ObjectLayers *seen) {
  const ObjectLayer none = {splat_int(NO_OBJECT_LAYER), vec3(0.0f, 0.0f, 0.0f), splat(0.0f)};
  UNROLLED
  for (int i = 0; i < GEO_OBJECT_LAYERS; i++)
    seen->layers[i] = none;
  seen->clearance = splat(0.0f), seen->small = MASK_NONE;
}

/* Behind all the others. The last layer takes whatever has no room. */
GEO_FN void object_layers_add(ObjectLayers *seen, vint order, Vec3 light, real alpha, mask active) {
  active &= alpha + light.x + light.y + light.z > 0.0f;
  UNROLLED
  for (int i = 0; i < GEO_OBJECT_LAYERS; i++) {
    ObjectLayer *layer = &seen->layers[i];
    const mask is_free = layer->order == NO_OBJECT_LAYER;
    const mask joins = i == GEO_OBJECT_LAYERS - 1 ? active : active & (is_free | (layer->order == order));
    const real through = 1.0f - layer->alpha;
    layer->order = vselect_int(joins & is_free, order, layer->order);
    layer->light = vec3_select(joins, vec3_add(layer->light, vec3_scale(light, through)), layer->light);
    layer->alpha = vselect(joins, 1.0f - through * (1.0f - alpha), layer->alpha);
    active &= mask_not(joins);
  }
}

GEO_FN float *object_record_field(const GeoFrame *frame, int field) {
  const bool has_disk = frame->optics.inner_u > frame->optics.outer_u;
  return record_field(&frame->chunk, GEO_FIRST_OBJECT_FIELD(has_disk) + field);
}

/* These two take only the layers. */
GEO_FN void record_object_layers(const GeoFrame *frame, vint number, const ObjectLayers *seen) {
  UNROLLED
  for (int i = 0; i < GEO_OBJECT_LAYERS; i++) {
    const ObjectLayer *layer = &seen->layers[i];
    const real fields[GEO_OBJECT_LAYER_FIELDS] = {to_real(layer->order), layer->light.x, layer->light.y,
                                                  layer->light.z, layer->alpha};
    UNROLLED
    for (int j = 0; j < GEO_OBJECT_LAYER_FIELDS; j++)
      scatter(object_record_field(frame, GEO_OBJECT_FIRST_LAYER + i * GEO_OBJECT_LAYER_FIELDS + j), number,
              fields[j], MASK_ALL);
  }
}

GEO_FN void recall_object_layers(const GeoFrame *frame, vint number, ObjectLayers *seen) {
  UNROLLED
  for (int i = 0; i < GEO_OBJECT_LAYERS; i++) {
    real fields[GEO_OBJECT_LAYER_FIELDS];
    UNROLLED
    for (int j = 0; j < GEO_OBJECT_LAYER_FIELDS; j++)
      fields[j] = gather(object_record_field(frame, GEO_OBJECT_FIRST_LAYER + i * GEO_OBJECT_LAYER_FIELDS + j),
                         number);
    const ObjectLayer layer = {to_int(fields[0]), vec3(fields[1], fields[2], fields[3]), fields[4]};
    seen->layers[i] = layer;
  }
}
