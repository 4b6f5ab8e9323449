#include "elements/camera/navigator.h"

#include "elements/pose/observers.h"

#include <gst/video/navigation.h>
#include <string.h>

#define DRAG_DEGREES 180   /* for a drag across the frame's width */
#define USUAL_WIDTH 1280   /* pixels, for an event that does not state the frame's */
#define SCROLL_STEP 0.1    /* logarithm of distance, for one notch of the wheel */
#define FOLLOW_SECONDS 0.1 /* smooths the steps of wheels and mice */
#define RETURN_SECONDS 0.6
#define CLEARANCE 1.05 /* how near to a horizon steering may go, as a factor */
#define FARTHEST 1000  /* M */

// clang-format off
/* The rate is per second that the key is down. */
static const struct { const char *name; GeoSteerAxis axis; double rate; } keys[] = {
  {"w", GEO_STEER_DISTANCE, -0.7},   {"s", GEO_STEER_DISTANCE, 0.7},
  {"a", GEO_STEER_AZIMUTH, -40},     {"d", GEO_STEER_AZIMUTH, 40},
  {"e", GEO_STEER_INCLINATION, -25}, {"q", GEO_STEER_INCLINATION, 25},
  {"Left", GEO_STEER_YAW, -40},      {"Right", GEO_STEER_YAW, 40},
  {"Down", GEO_STEER_PITCH, -40},    {"Up", GEO_STEER_PITCH, 40},
  {"z", GEO_STEER_FOV, -0.7},        {"x", GEO_STEER_FOV, 0.7},
};
// clang-format on

/* What has happened since the last frame. */
typedef struct {
  GeoSteering moves;
  guint keys_pressed; /* bits by row of keys[] */
  gboolean active, goes_home;
} Input;

typedef struct {
  Input input;
  guint keys_down;
  gint dragging_button;
  double pointer_x, pointer_y;
  GeoSteering target, shown;
  gboolean started, returning;
  double last_seconds, idle_seconds;
} State;

struct GeoNavigator {
  GMutex lock;
  State state;
};

GeoNavigator *geo_navigator_new(void) {
  GeoNavigator *navigator = g_new0(GeoNavigator, 1);
  g_mutex_init(&navigator->lock);
  return navigator;
}

void geo_navigator_free(GeoNavigator *navigator) {
  g_mutex_clear(&navigator->lock);
  g_free(navigator);
}

void geo_navigator_reset(GeoNavigator *navigator) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&navigator->lock);
  navigator->state = (State){0};
}

static void add_move(State *state, GeoSteerAxis axis, double amount) {
  if (isfinite(amount))
    state->input.moves.offsets[axis] += CLAMP(amount, -360, 360);
}

static gboolean handle_key(State *state, GstEvent *event, gboolean pressed) {
  const char *name = gst_structure_get_string(gst_event_get_structure(event), "key");
  if (!name)
    return FALSE;
  if (strcmp(name, "Home") == 0) {
    state->input.goes_home |= pressed;
    return pressed;
  }
  for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
    if (g_ascii_strcasecmp(name, keys[i].name) == 0) {
      state->keys_down = pressed ? state->keys_down | 1u << i : state->keys_down & ~(1u << i);
      state->input.keys_pressed |= (guint)pressed << i;
      return TRUE;
    }
  return FALSE;
}

/* X11 sinks report the wheel as buttons 4 and 5. */
static gboolean handle_press(State *state, GstEvent *event, gint button) {
  if (button == 4 || button == 5)
    add_move(state, GEO_STEER_DISTANCE, button == 4 ? -SCROLL_STEP : SCROLL_STEP);
  else if (gst_navigation_event_get_coordinates(event, &state->pointer_x, &state->pointer_y))
    state->dragging_button = button <= 3 ? button : 0;
  return TRUE;
}

/* The scene follows the pointer, so the camera goes the other way. */
static gboolean handle_drag(State *state, GstEvent *event) {
  double x, y;
  if (state->dragging_button <= 0 || !gst_navigation_event_get_coordinates(event, &x, &y))
    return FALSE;
  gint width = 0;
  gst_structure_get_int(gst_event_get_structure(event), "geodesic-frame-width", &width);
  const double scale = (double)DRAG_DEGREES / (width > 0 ? width : USUAL_WIDTH);
  const double right = (x - state->pointer_x) * scale, down = (y - state->pointer_y) * scale;
  const gboolean orbits = state->dragging_button == 1;
  add_move(state, orbits ? GEO_STEER_AZIMUTH : GEO_STEER_YAW, orbits ? -right : -right / 2);
  add_move(state, orbits ? GEO_STEER_INCLINATION : GEO_STEER_PITCH, orbits ? -down : down / 2);
  state->pointer_x = x;
  state->pointer_y = y;
  return TRUE;
}

static gboolean handle_event(State *state, GstEvent *event) {
  const GstStructure *fields = gst_event_get_structure(event);
  const GstNavigationEventType type = gst_navigation_event_get_type(event);
  gint button = 1;
  double notches = 0;
  gst_structure_get_int(fields, "button", &button);
  switch (type) {
  case GST_NAVIGATION_EVENT_KEY_PRESS:
  case GST_NAVIGATION_EVENT_KEY_RELEASE:
    return handle_key(state, event, type == GST_NAVIGATION_EVENT_KEY_PRESS);
  case GST_NAVIGATION_EVENT_MOUSE_BUTTON_PRESS:
  case GST_NAVIGATION_EVENT_TOUCH_DOWN:
    return handle_press(state, event, button);
  case GST_NAVIGATION_EVENT_MOUSE_BUTTON_RELEASE:
  case GST_NAVIGATION_EVENT_TOUCH_UP:
  case GST_NAVIGATION_EVENT_TOUCH_CANCEL:
    /* X11 sinks send a batch's motion before its buttons, so a quick drag shows only in where it ends. */
    handle_drag(state, event);
    if (button == state->dragging_button)
      state->dragging_button = 0;
    return TRUE;
  case GST_NAVIGATION_EVENT_MOUSE_MOVE:
  case GST_NAVIGATION_EVENT_TOUCH_MOTION:
    return handle_drag(state, event);
  case GST_NAVIGATION_EVENT_MOUSE_SCROLL:
    gst_structure_get_double(fields, "delta_pointer_y", &notches);
    add_move(state, GEO_STEER_DISTANCE, -SCROLL_STEP * CLAMP(notches, -3, 3));
    return TRUE;
  default:
    return FALSE;
  }
}

gboolean geo_navigator_handle(GeoNavigator *navigator, GstEvent *event) {
  if (GST_EVENT_TYPE(event) != GST_EVENT_NAVIGATION)
    return FALSE;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&navigator->lock);
  const gboolean used = handle_event(&navigator->state, event);
  navigator->state.input.active |= used;
  return used;
}

/* The radius at which this observer, or these coordinates, cease to exist. */
static double innermost_radius(const GeoCameraSettings *settings, double inclination) {
  const GeoPosition position = {geo_camera_settings_spacetime(settings), 0, inclination * GEO_DEGREE};
  if (geo_metric_has(position.spacetime.metric, GEO_TRAIT_GENERAL))
    return geo_general_hovering_limit(&position.spacetime);
  if (settings->observer == GEO_OBSERVER_STATIC)
    return geo_position_static_limit(position);
  if (settings->observer == GEO_OBSERVER_FREEFALL && settings->coordinates == GEO_COORDINATES_INGOING)
    return fmax(geo_kerr_inner_horizon(position.spacetime.hole), 0.2);
  return geo_kerr_outer_horizon(position.spacetime.hole);
}

/* The unsteered value is always within the limits. */
static double clamp_offset(double offset, double lowest, double highest) {
  return fmax(fmin(offset, fmax(highest, 0)), fmin(lowest, 0));
}

static double clamp_approach(const double *offsets, const GeoCameraSettings *settings) {
  const double inclination = settings->inclination, distance = settings->distance;
  if (geo_metric_has(settings->spacetime.metric, GEO_TRAIT_TWO_SIDED))
    return clamp_offset(offsets[GEO_STEER_DISTANCE], asinh(-FARTHEST) - asinh(distance),
                        asinh(FARTHEST) - asinh(distance));
  /* The innermost radius can grow as the inclination changes, and then pushes the camera out. */
  const double clearance = log(distance / innermost_radius(settings, inclination));
  const double widening = log(innermost_radius(settings, inclination + offsets[GEO_STEER_INCLINATION]) /
                              innermost_radius(settings, inclination));
  const double lowest = widening + fmin(log(CLEARANCE) - clearance, 0);
  const double highest = fmax(log(FARTHEST / fmax(distance, 0.1)), 0);
  return fmax(fmin(offsets[GEO_STEER_DISTANCE], highest), lowest);
}

static void clamp_steering(GeoSteering *steering, const GeoCameraSettings *settings) {
  double *offsets = steering->offsets;
  const double inclination = settings->inclination;
  offsets[GEO_STEER_INCLINATION] =
      clamp_offset(offsets[GEO_STEER_INCLINATION], -inclination, 180 - inclination);
  offsets[GEO_STEER_PITCH] = clamp_offset(offsets[GEO_STEER_PITCH], -90, 90);

  offsets[GEO_STEER_DISTANCE] = clamp_approach(offsets, settings);

  const double fov = geo_camera_fov(settings);
  const double widest = settings->projection == GEO_PROJECTION_PERSPECTIVE ? 150 : 360;
  offsets[GEO_STEER_FOV] = clamp_offset(offsets[GEO_STEER_FOV], log(1 / fov), log(widest / fov));
}

void geo_steering_apply(const GeoSteering *steering, GeoCameraSettings *settings) {
  gboolean steered = FALSE;
  for (int axis = 0; axis < GEO_STEER_AXES; axis++)
    steered |= steering->offsets[axis] != 0;
  if (!steered || !geo_camera_settings_check(settings, NULL))
    return;
  GeoSteering clamped = *steering;
  clamp_steering(&clamped, settings);
  const double *offsets = clamped.offsets;
  settings->azimuth = remainder(settings->azimuth + offsets[GEO_STEER_AZIMUTH], 360);
  settings->inclination = CLAMP(settings->inclination + offsets[GEO_STEER_INCLINATION], 0, 180);
  /* Steps shrink towards a hole, but carry on through a wormhole. */
  if (geo_metric_has(settings->spacetime.metric, GEO_TRAIT_TWO_SIDED))
    settings->distance = sinh(asinh(settings->distance) + offsets[GEO_STEER_DISTANCE]);
  else
    settings->distance *= exp(offsets[GEO_STEER_DISTANCE]);
  settings->yaw = remainder(settings->yaw + offsets[GEO_STEER_YAW], 360);
  settings->pitch = remainder(settings->pitch + offsets[GEO_STEER_PITCH], 360);
  settings->fov = fmin(geo_camera_fov(settings) * exp(offsets[GEO_STEER_FOV]), 360);
  settings->plane_width *= exp(offsets[GEO_STEER_DISTANCE] + offsets[GEO_STEER_FOV]);
  settings->plane_width = CLAMP(settings->plane_width, GEO_NARROWEST_PLANE, GEO_WIDEST_PLANE);
}

static void apply_input(State *state, double elapsed, gboolean has_fixed_path) {
  double *moves = state->input.moves.offsets;
  for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
    if ((state->keys_down | state->input.keys_pressed) >> i & 1)
      moves[keys[i].axis] += keys[i].rate * fmin(elapsed, 0.5);
  if (has_fixed_path) {
    moves[GEO_STEER_YAW] += moves[GEO_STEER_AZIMUTH];
    moves[GEO_STEER_PITCH] -= moves[GEO_STEER_INCLINATION];
    moves[GEO_STEER_FOV] += moves[GEO_STEER_DISTANCE];
  }
  for (int axis = 0; axis < GEO_STEER_AXES; axis++)
    if (has_fixed_path && axis <= GEO_STEER_DISTANCE)
      state->target.offsets[axis] = state->shown.offsets[axis] = 0;
    else
      state->target.offsets[axis] += moves[axis];
}

/* By the short way round. It also forgets keys and buttons whose release the window never saw. */
static void go_home(State *state) {
  state->target = (GeoSteering){0};
  state->shown.offsets[GEO_STEER_AZIMUTH] = remainder(state->shown.offsets[GEO_STEER_AZIMUTH], 360);
  state->shown.offsets[GEO_STEER_YAW] = remainder(state->shown.offsets[GEO_STEER_YAW], 360);
  state->keys_down = 0;
  state->dragging_button = 0;
  state->returning = TRUE;
}

GeoSteering geo_navigator_advance(GeoNavigator *navigator, const GeoNavigationSettings *settings,
                                  double seconds, const GeoCameraSettings *unsteered,
                                  gboolean has_fixed_path) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&navigator->lock);
  State *state = &navigator->state;
  if (!settings->enabled) {
    *state = (State){0};
    return state->shown;
  }
  const double elapsed = state->started ? fabs(seconds - state->last_seconds) : 0;
  state->started = TRUE;
  state->last_seconds = seconds;
  state->idle_seconds = state->input.active ? 0 : state->idle_seconds + elapsed;
  if (state->input.active && state->returning) {
    state->target = state->shown;
    state->returning = FALSE;
  }
  apply_input(state, elapsed, has_fixed_path || unsteered->observer == GEO_OBSERVER_PATH);
  clamp_steering(&state->target, unsteered);
  if (state->input.goes_home || (settings->idle_time > 0 && state->idle_seconds >= settings->idle_time))
    go_home(state);
  state->input = (Input){0};

  const double kept = exp(-elapsed / (state->returning ? RETURN_SECONDS : FOLLOW_SECONDS));
  for (int axis = 0; axis < GEO_STEER_AXES; axis++) {
    const double gap = (state->shown.offsets[axis] - state->target.offsets[axis]) * kept;
    state->shown.offsets[axis] = state->target.offsets[axis] + (fabs(gap) > 1e-4 ? gap : 0);
  }
  return state->shown;
}
