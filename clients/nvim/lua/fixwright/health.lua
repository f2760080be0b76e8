local config = require('fixwright.config')

local M = {}

local function check_program()
  local path, problem = config.server_path()
  if not path then
    local advice = "Run scripts/build in the plugin's folder, or name the program: setup({ server = PATH })."
    return vim.health.error(assert(problem), advice)
  end
  local result = vim.system({ path, '--version' }, { text = true }):wait(5000)
  if result.code == 0 then
    vim.health.ok(('%s at %s'):format(vim.trim(result.stdout), path))
  else
    vim.health.error(('%s does not run: %s'):format(path, vim.trim(result.stderr or '')))
  end
end

---@param client vim.lsp.Client
local function check_workspace(client)
  vim.health.start(client.root_dir)
  local workspace = require('fixwright.findings').workspace(client)
  if not workspace then
    return vim.health.warn('The server did not answer in time.')
  end
  if #workspace.reports == 0 then
    vim.health.info(require('fixwright.advice').without_report(client))
  else
    vim.health.ok(('Findings: %d, from %s'):format(#workspace.findings, table.concat(workspace.reports, ', ')))
  end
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
  local clients = require('fixwright.server').clients()
  if #clients == 0 then
    vim.health.info('No server is running. One starts when you open a file in a repository.')
  end
  vim.iter(clients):each(check_workspace)
end

return M
