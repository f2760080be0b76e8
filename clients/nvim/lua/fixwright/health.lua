local config = require('fixwright.config')

local M = {}

local function check_program()
  local path, problem = config.server_path()
  if require('fixwright.build').is_running() then
    return vim.health.info(('The server is being built. The output is in %s/build/nvim.log.'):format(config.checkout))
  elseif not path then
    local advice = 'Run :Fixwright build, or name the program: setup({ server = PATH }).'
    return vim.health.error(assert(problem), advice)
  end
  local result = vim.system({ path, '--version' }, { text = true }):wait(5000)
  if result.code == 0 then
    vim.health.ok(('%s at %s'):format(vim.trim(result.stdout), path))
  else
    vim.health.error(('%s does not run: %s'):format(path, vim.trim(result.stderr or '')))
  end
end

---@param workspace fixwright.Workspace
local function check_duplicate_servers(workspace)
  local tools = {}
  for _, finding in ipairs(workspace.findings) do
    tools[finding.tool] = true
  end
  for tool in vim.spairs(tools) do
    if #vim.lsp.get_clients({ name = tool:lower() }) > 0 and not vim.list_contains(config.options.hide, tool) then
      local advice = ('setup({ hide = { %q } }) hides our diagnostics, and keeps our fixes.'):format(tool)
      vim.health.warn(("%s's own server runs too, so its findings show twice."):format(tool), advice)
    end
  end
end

---@param client vim.lsp.Client
local function check_workspace(client)
  vim.health.start(client.root_dir)
  local workspace = require('fixwright.lsp.findings').workspace(client)
  if not workspace then
    return vim.health.warn('The server did not answer in time.')
  end
  if #workspace.reports == 0 then
    vim.health.info(require('fixwright.ui.advice').without_report(client))
  else
    vim.health.ok(('Findings: %d, from %s'):format(#workspace.findings, table.concat(workspace.reports, ', ')))
  end
  check_duplicate_servers(workspace)
  if type(workspace.problem) == 'string' then
    vim.health.warn('Fixes cannot be committed: ' .. workspace.problem, 'Run `fixwright doctor` there.')
  end
end

function M.check()
  vim.health.start('fixwright')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed.')
  end
  check_program()
  if vim.fn.executable('git') == 0 then
    vim.health.error('git is not on PATH.')
  end
  if config.options.trusted then
    vim.health.warn("`trusted` is set: every repository's commands run without a question.")
  end
  if not config.options.commit then
    vim.health.info('`commit` is off: fixes only edit the files.')
  end
  local clients = require('fixwright.lsp.server').clients()
  if #clients == 0 then
    vim.health.info('No server is running. One starts when you open a file in a repository.')
  end
  vim.iter(clients):each(check_workspace)
end

return M
