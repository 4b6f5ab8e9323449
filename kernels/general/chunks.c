#include "kernels/general/chunks.h"

#include "kernels/general/march_plan.h"

/* About how much of a chunk's time goes on tracing, for the reports of progress. */
#define MARCH_SHARE 0.8

static gboolean has_rings_for(const GeoChunks *chunks, const GeoGeometry *geometry, const GeoFrame *frame) {
  const GeoMarchPlan *old = &chunks->tabulated, *plan = &chunks->plan;
  return old->rings == plan->rings && geo_geometry_equal(&chunks->geometry, geometry) &&
         chunks->wide == frame->wide && old->inner_u.as_double == plan->inner_u.as_double &&
         old->outer_u.as_double == plan->outer_u.as_double && old->metric.chart == plan->metric.chart &&
         old->plain_delay == plan->plain_delay;
}

static gboolean has_thin_disk(const GeoFrame *frame) {
  return frame->wide_optics.inner_u > frame->wide_optics.outer_u;
}

void geo_chunks_plan(GeoChunks *chunks, GeoBackend *backend, const GeoCamera *camera, const GeoLook *look,
                     const GeoFrame *frame) {
  const GeoGeometry geometry = geo_camera_geometry(camera);
  chunks->plan = geo_plan_march(camera, look, frame);
  double rings[GEO_RING_NUMBERS];
  float narrowed[GEO_RING_NUMBERS];
  if (chunks->plan.inner_u.as_double > chunks->plan.outer_u.as_double)
    chunks->plan.rings = geo_block_reserve(backend, &chunks->rings, sizeof rings, "the disk");
  if (!chunks->plan.rings || backend->error || has_rings_for(chunks, &geometry, frame))
    return;
  geo_tabulate_rings(&geometry, &chunks->plan, rings);
  for (int i = 0; i < GEO_RING_NUMBERS; i++)
    narrowed[i] = (float)rings[i];
  backend->upload(backend, chunks->rings.memory, frame->wide ? (void *)rings : narrowed,
                  frame->wide ? sizeof rings : sizeof narrowed);
  chunks->geometry = geometry, chunks->tabulated = chunks->plan, chunks->wide = frame->wide;
}

static int groups_of(int count, int size) {
  return (count + size - 1) / size;
}

static int rounds_at(const GeoFrame *frame, int level) {
  return level == 0 ? 1 : (1 << (2 * level - 2)) + (frame->sampling.blurred ? 1 : 0);
}

/* Takes the places of one level, each of which is `pace` of the batch's work. */
static void run_level(GeoChunks *chunks, GeoBackend *backend, GeoFrame frame, const GeoPixelList *list,
                      int level, double pace) {
  const int rounds = rounds_at(&frame, level), count = list->count[level];
  const int most = GEO_GROUP_PLACES * MAX(backend->chunk_rays(backend) / (4 * rounds * GEO_GROUP_PLACES), 1);
  const gboolean shaded = frame.pixels.layout != GEO_LAYOUT_RAY_MAP;
  const int size = shaded ? groups_of(groups_of(count, groups_of(MAX(count, 1), most)), GEO_GROUP_PLACES) *
                                GEO_GROUP_PLACES
                          : count;
  const gsize fields =
      GEO_RECORD_FIELDS + (has_thin_disk(&frame) ? GEO_MOST_MEETINGS * GEO_MEETING_FIELDS : 0);
  /* Room for a power of two, so that the block seldom grows. */
  const gsize rays = MIN((gsize)1 << g_bit_storage(4 * (gulong)rounds * size), 4 * (gsize)rounds * most);

  for (int first = 0; first < count && geo_backend_proceed(backend, 0); first += size) {
    const int listed = MIN(size, count - first);
    frame.chunk = (GeoChunk){level,
                             rounds,
                             groups_of(listed, GEO_GROUP_PLACES) * GEO_GROUP_PLACES,
                             list->first[level] + first,
                             listed,
                             list->entries};
    if (shaded && !(frame.chunk.records = geo_block_reserve(backend, &chunks->records,
                                                            rays * fields * sizeof(float), "traced rays")))
      return;
    backend->share = pace * listed * (shaded ? MARCH_SHARE : 1);
    backend->march(backend, &frame, &chunks->plan);
    backend->done += backend->share;
    backend->share = pace * listed - backend->share;
    if (shaded)
      backend->run(backend, GEO_STAGE_SHADE, &frame, 1);
    backend->done += backend->share;
  }
}

void geo_chunks_run(GeoChunks *chunks, GeoBackend *backend, GeoStage stage, const GeoFrame *frame) {
  const double share = backend->share;
  GeoPixelList list = {0};
  backend->share = 0;
  if (stage == GEO_STAGE_REFINE)
    backend->list_pixels(backend, frame, &list);
  else
    list.count[0] =
        GEO_GROUP_PLACES * groups_of(frame->width, GEO_GROUP_SIDE) * groups_of(frame->height, GEO_GROUP_SIDE);
  double quads = 0;
  for (int level = 0; level < GEO_LEVELS; level++)
    quads += (double)list.count[level] * rounds_at(frame, level);
  for (int level = 0; level < GEO_LEVELS; level++)
    run_level(chunks, backend, *frame, &list, level, share * rounds_at(frame, level) / quads);
}

void geo_chunks_clear(GeoChunks *chunks, GeoBackend *backend) {
  geo_block_clear(backend, &chunks->records);
  geo_block_clear(backend, &chunks->rings);
}
