#include "kernels/render/chunks.h"

/* About how much of a chunk's time goes on tracing, for the reports of progress. */
#define INTEGRATION_SHARE 0.8

static int groups_of(int count, int size) {
  return (count + size - 1) / size;
}

static int passes_at(const GeoFrame *frame, int level) {
  return level == 0 ? 1 : (1 << (2 * level - 2)) + (frame->sampling.blurred ? 1 : 0);
}

void geo_chunks_integrate(const GeoChunks *chunks, GeoBackend *backend, const GeoFrame *frame) {
  GeoHamiltonianPlan plan = chunks->plan;
  if ((frame->lens.traced && frame->chunk.level > 0) || frame->survey.is_traced)
    plan.tolerance = plan.refining_tolerance;
  backend->launch(backend,
                  &(GeoLaunch){geo_kernel_find(GEO_STAGE_INTEGRATE, frame), frame, 1, &plan, sizeof plan});
}

/* Takes the items of one level, each of which is `item_share` of the batch's work. */
static void run_level(GeoChunks *chunks, GeoBackend *backend, GeoFrame frame, const GeoPixelList *list,
                      int level, double item_share) {
  const int passes = passes_at(&frame, level), count = list->count[level];
  const int most = GEO_GROUP_ITEMS * MAX(backend->chunk_rays(backend) / (4 * passes * GEO_GROUP_ITEMS), 1);
  const gboolean shaded = frame.pixels.layout != GEO_LAYOUT_RAY_MAP;
  const int size =
      shaded ? groups_of(groups_of(count, groups_of(MAX(count, 1), most)), GEO_GROUP_ITEMS) * GEO_GROUP_ITEMS
             : count;
  const gsize fields = geo_record_fields(&frame);
  /* Room for a power of two, so that the buffer seldom grows. */
  const gsize rays = MIN((gsize)1 << g_bit_storage(4 * (gulong)passes * size), 4 * (gsize)passes * most);
  const GeoStage shading = level == 0 ? GEO_STAGE_SHADE_CENTRES : GEO_STAGE_SHADE_LISTED;

  for (int first = 0; first < count && geo_backend_report_progress(backend, 0); first += size) {
    const int listed = MIN(size, count - first);
    frame.chunk = (GeoChunk){level,
                             passes,
                             groups_of(listed, GEO_GROUP_ITEMS) * GEO_GROUP_ITEMS,
                             list->first[level] + first,
                             listed,
                             list->entries,
                             frame.width,
                             frame.height,
                             1,
                             {0.5f, 0.5f}};
    if (shaded && !(frame.chunk.records = geo_device_buffer_reserve(
                        backend, &chunks->records, rays * fields * sizeof(float), "traced rays")))
      return;
    backend->share = item_share * listed * (shaded ? INTEGRATION_SHARE : 1);
    geo_chunks_integrate(chunks, backend, &frame);
    backend->done += backend->share;
    backend->share = item_share * listed - backend->share;
    if (shaded)
      backend->launch(backend, &(GeoLaunch){geo_kernel_find(shading, &frame), &frame, 1});
    backend->done += backend->share;
  }
}

/* A cell is a group of items. The cells' words are those of an edge buffer, in which the traced ones ask for
 * level 1.
 */
static GeoPixelList list_traced_cells(GeoBackend *backend, const GeoFrame *frame) {
  G_STATIC_ASSERT(GEO_CELL_SIDE == GEO_GROUP_SIDE);
  const GeoFrame cells = {.width = frame->lens.across,
                          .height = geo_cells_in(frame->height),
                          .sampling.max_level = 1,
                          .light.pitch = frame->lens.across,
                          .edge_buffer = frame->lens.traced};
  GeoPixelList list;
  backend->list_pixels(backend, &cells, &list);
  return (GeoPixelList){list.entries, .count[0] = GEO_GROUP_ITEMS * list.count[1]};
}

void geo_chunks_run(GeoChunks *chunks, GeoBackend *backend, GeoStage stage, const GeoFrame *frame) {
  const double share = backend->share;
  GeoPixelList list = {0};
  backend->share = 0;
  if (stage == GEO_STAGE_REFINE)
    backend->list_pixels(backend, frame, &list);
  else if (frame->lens.traced)
    list = list_traced_cells(backend, frame);
  else
    list.count[0] =
        GEO_GROUP_ITEMS * groups_of(frame->width, GEO_GROUP_SIDE) * groups_of(frame->height, GEO_GROUP_SIDE);
  double quads = 0;
  for (int level = 0; level < GEO_LEVELS; level++)
    quads += (double)list.count[level] * passes_at(frame, level);
  for (int level = 0; level < GEO_LEVELS; level++)
    run_level(chunks, backend, *frame, &list, level, share * passes_at(frame, level) / quads);
}
