# Frameworks that Merlon recognises and has no model of.
- { title: CrewAI, modules: [crewai], except: [crewai.tools] }
- { title: Pydantic AI, modules: [pydantic_ai] }
- { title: smolagents, modules: [smolagents] }
- { title: AutoGen, modules: [autogen, autogen_agentchat, autogen_core, autogen_ext, ag2] }
- { title: the Claude Agent SDK, modules: [claude_agent_sdk, claude_code_sdk] }
- { title: langgraph-bigtool, modules: [langgraph_bigtool] }
- { title: FastAPI-MCP, modules: [fastapi_mcp] }
