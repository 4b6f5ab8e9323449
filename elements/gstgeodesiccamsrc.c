#include "elements/camera/pose.h"
#include "elements/camera/programme_settings.h"
#include "elements/camera/timing.h"
#include "elements/common/camera_caps.h"
#include "elements/common/errors.h"
#include "elements/elements.h"

#include <gst/base/gstpushsrc.h>

typedef struct {
  GeoCameraSettings camera;
  GeoProgrammeSettings programme;
} GeoShot;

G_DECLARE_FINAL_TYPE(GstGeodesicCamSrc, gst_geodesic_cam_src, GST, GEODESIC_CAM_SRC, GstPushSrc)

struct _GstGeodesicCamSrc {
  GstPushSrc parent;
  GeoShot shot;
  GeoFrameRate rate;
  gint64 next_frame;
  gboolean sought, started;
};

G_DEFINE_TYPE(GstGeodesicCamSrc, gst_geodesic_cam_src, GST_TYPE_PUSH_SRC)
GST_ELEMENT_REGISTER_DEFINE(geodesiccamsrc, "geodesiccamsrc", GST_RANK_NONE, gst_geodesic_cam_src_get_type())

static const GeoParameter *find_parameter(GeoShot *shot, guint id, gpointer *settings) {
  const guint row = id - 1, shared = geo_camera_parameters.count;
  *settings = row < shared ? (gpointer)&shot->camera : (gpointer)&shot->programme;
  return row < shared ? &geo_camera_parameters.rows[row] : &geo_programme_parameters.rows[row - shared];
}

static void gst_geodesic_cam_src_set_property(GObject *object, guint id, const GValue *value,
                                              G_GNUC_UNUSED GParamSpec *spec) {
  GstGeodesicCamSrc *self = GST_GEODESIC_CAM_SRC(object);
  gpointer settings;
  const GeoParameter *parameter = find_parameter(&self->shot, id, &settings);
  GST_OBJECT_LOCK(self);
  geo_parameter_set(parameter, settings, value);
  const gboolean live = self->shot.programme.is_live;
  GST_OBJECT_UNLOCK(self);
  gst_base_src_set_live(GST_BASE_SRC(self), live);
}

static void gst_geodesic_cam_src_get_property(GObject *object, guint id, GValue *value,
                                              G_GNUC_UNUSED GParamSpec *spec) {
  GstGeodesicCamSrc *self = GST_GEODESIC_CAM_SRC(object);
  gpointer settings;
  const GeoParameter *parameter = find_parameter(&self->shot, id, &settings);
  GST_OBJECT_LOCK(self);
  geo_parameter_get(parameter, settings, value);
  GST_OBJECT_UNLOCK(self);
}

static GeoShot current_shot(GstGeodesicCamSrc *self) {
  GST_OBJECT_LOCK(self);
  const GeoShot shot = self->shot;
  GST_OBJECT_UNLOCK(self);
  return shot;
}

static GstCaps *gst_geodesic_cam_src_get_caps(GstBaseSrc *base, GstCaps *filter) {
  g_autoptr(GstCaps) caps = geo_camera_caps_new(current_shot(GST_GEODESIC_CAM_SRC(base)).camera.stereo);
  return filter ? gst_caps_intersect_full(filter, caps, GST_CAPS_INTERSECT_FIRST) : gst_caps_ref(caps);
}

static GstCaps *gst_geodesic_cam_src_fixate(G_GNUC_UNUSED GstBaseSrc *base, GstCaps *caps) {
  return geo_camera_caps_fixate(caps);
}

static gboolean gst_geodesic_cam_src_set_caps(GstBaseSrc *base, GstCaps *caps) {
  return geo_camera_caps_get_rate(caps, &GST_GEODESIC_CAM_SRC(base)->rate);
}

static gboolean gst_geodesic_cam_src_start(GstBaseSrc *base) {
  GST_GEODESIC_CAM_SRC(base)->started = FALSE;
  return TRUE;
}

static gboolean gst_geodesic_cam_src_is_seekable(G_GNUC_UNUSED GstBaseSrc *base) {
  return TRUE;
}

static gboolean gst_geodesic_cam_src_do_seek(GstBaseSrc *base, GstSegment *segment) {
  segment->time = segment->start;
  GST_GEODESIC_CAM_SRC(base)->sought = TRUE;
  return TRUE;
}

static gboolean gst_geodesic_cam_src_query(GstBaseSrc *base, GstQuery *query) {
  if (GST_QUERY_TYPE(query) == GST_QUERY_CUSTOM &&
      gst_structure_has_name(gst_query_get_structure(query), GEO_QUERY_RUNS_AHEAD))
    return !gst_base_src_is_live(base);
  return GST_BASE_SRC_CLASS(gst_geodesic_cam_src_parent_class)->query(base, query);
}

static GstFlowReturn gst_geodesic_cam_src_create(GstPushSrc *source, GstBuffer **buffer) {
  GstGeodesicCamSrc *self = GST_GEODESIC_CAM_SRC(source);
  GstSegment *segment = &GST_BASE_SRC(self)->segment;
  const GeoShot shot = current_shot(self);
  GError *error = NULL;
  if (!geo_settings_check(&geo_programme_parameters, &shot.programme, &error))
    return geo_element_fail(self, error);
  const double length = shot.programme.duration > 0 ? shot.programme.duration : INFINITY;
  const gint64 count = geo_frames_before(self->rate, shot.programme.end == GEO_END_EOS ? length : INFINITY);
  if (!self->started && shot.programme.first_frame > 0) {
    GST_OBJECT_LOCK(self);
    segment->start = segment->time = segment->position =
        geo_frame_timestamp(self->rate, shot.programme.first_frame);
    GST_OBJECT_UNLOCK(self);
  }
  if (self->sought)
    self->next_frame = geo_segment_first_frame(segment, self->rate, count);
  self->started = TRUE;
  self->sought = FALSE;
  if (!geo_segment_has_frame(segment, self->rate, count, self->next_frame))
    return GST_FLOW_EOS;

  double seconds[GEO_CAMERA_INSTANTS];
  GeoPose poses[GEO_CAMERA_INSTANTS];
  geo_programme_seconds(self->rate, self->next_frame, length, shot.programme.end, seconds);
  for (int i = 0; i < GEO_CAMERA_INSTANTS; i++) {
    const GeoPath path = {.azimuth_rate = shot.programme.motion ? shot.programme.turn_rate : 0};
    GeoCameraSettings settings = shot.camera;
    settings.azimuth += remainder(path.azimuth_rate * seconds[i], 360);
    if (!geo_pose_from_settings(&settings, seconds[i], &path, &poses[i], &error))
      return geo_element_fail(self, error);
  }
  GeoCamera camera;
  geo_camera_assemble(&shot.camera, poses, &camera);
  *buffer = geo_camera_buffer_new(&camera, self->rate, self->next_frame);
  self->next_frame += segment->rate > 0 ? 1 : -1;
  return GST_FLOW_OK;
}

static void gst_geodesic_cam_src_init(GstGeodesicCamSrc *self) {
  geo_settings_init(&geo_camera_parameters, &self->shot.camera);
  geo_settings_init(&geo_programme_parameters, &self->shot.programme);
  gst_base_src_set_format(GST_BASE_SRC(self), GST_FORMAT_TIME);
}

static void gst_geodesic_cam_src_class_init(GstGeodesicCamSrcClass *class) {
  static GstStaticPadTemplate source =
      GST_STATIC_PAD_TEMPLATE("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS(GEO_CAMERA_CAPS));
  GObjectClass *object_class = G_OBJECT_CLASS(class);
  object_class->set_property = gst_geodesic_cam_src_set_property;
  object_class->get_property = gst_geodesic_cam_src_get_property;
  geo_parameters_install(&geo_camera_parameters, object_class, 1);
  geo_parameters_install(&geo_programme_parameters, object_class, 1 + geo_camera_parameters.count);

  gst_element_class_add_static_pad_template(GST_ELEMENT_CLASS(class), &source);
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(class), "Black hole camera", "Source",
                                        "Places and moves a camera near a black hole, for geodesictrace",
                                        "gst-geodesic");

  GstBaseSrcClass *base_class = GST_BASE_SRC_CLASS(class);
  base_class->get_caps = gst_geodesic_cam_src_get_caps;
  base_class->fixate = gst_geodesic_cam_src_fixate;
  base_class->set_caps = gst_geodesic_cam_src_set_caps;
  base_class->start = gst_geodesic_cam_src_start;
  base_class->is_seekable = gst_geodesic_cam_src_is_seekable;
  base_class->do_seek = gst_geodesic_cam_src_do_seek;
  base_class->query = gst_geodesic_cam_src_query;
  GST_PUSH_SRC_CLASS(class)->create = gst_geodesic_cam_src_create;
}
