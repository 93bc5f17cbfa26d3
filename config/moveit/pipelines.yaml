/**:
  ros__parameters:
    planning_pipelines:
      pipeline_names: [pilz, ompl]

    pilz:
      planning_plugins: [pilz_industrial_motion_planner/CommandPlanner]
      response_adapters: [default_planning_response_adapters/ValidateSolution]
      display_contacts_topic: ""

    # Its plans are validated afterwards, with half the clearance that they were made with.
    ompl:
      planning_plugins: [ompl_interface/OMPLPlanner]
      response_adapters: [default_planning_response_adapters/AddTimeOptimalParameterization]
      totg: {path_tolerance: 0.02, resample_dt: 0.04}
      planner_configs:
        RRTConnect: {type: "geometric::RRTConnect", range: 0.6}
      arm:
        planner_configs: [RRTConnect]
        enforce_joint_model_state_space: true
        longest_valid_segment_fraction: 0.0015

    # The three kinds of request. The scales must be above 0, which MoveIt takes for 1.
    direct:
      plan_request_params:
        planning_pipeline: pilz
        planner_id: PTP
        planning_time: 1.0
        planning_attempts: 1
        max_velocity_scaling_factor: 1.0
        max_acceleration_scaling_factor: 0.6
    around:
      plan_request_params:
        planning_pipeline: ompl
        planner_id: RRTConnect
        planning_time: 10.0
        planning_attempts: 1
        max_velocity_scaling_factor: 1.0
        max_acceleration_scaling_factor: 0.6
    straight:
      plan_request_params:
        planning_pipeline: pilz
        planner_id: LIN
        planning_time: 1.0
        planning_attempts: 1
        max_velocity_scaling_factor: 1.0
        max_acceleration_scaling_factor: 1.0
